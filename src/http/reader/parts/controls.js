// Small pieces that any page may use.
import { messageOf } from '../api.js';
import { h } from '../dom.js';
import { formatNumber, t } from '../words.js';
import { icon } from './icons.js';

export const brand = () => h('span', 'brand', h('img', { src: 'static/icon.svg', alt: '' }), h('span', {}, 'newsfs'));

/** @param {string} message */
export function toast(message) {
  document.querySelector('.toast')?.remove();
  const dialog = document.querySelector('dialog[open]');
  const element = (dialog ?? document.body).appendChild(h('p', { class: 'toast', role: 'status' }, message));
  dialog?.addEventListener('close', () => element.parentNode && document.body.append(element));
  element.addEventListener('animationend', () => element.remove());
}

/**
 * It rests while `action` runs, and tells of a failure.
 * @param {Child} content @param {() => unknown} action @param {Record<string, any>} [attributes]
 */
export function button(content, action, attributes = {}) {
  const element = h('button', { type: 'button', class: 'button', ...attributes }, content);
  element.addEventListener('click', async () => {
    if (element.ariaDisabled === 'true') return;
    element.ariaDisabled = 'true';
    try {
      await action();
    } catch (error) {
      toast(messageOf(error));
    }
    element.ariaDisabled = null;
  });
  return element;
}

/** The first click may redraw the page, so the second of a double click would press another button. */
export function ignoreDoubleClicks() {
  addEventListener('click', (event) => {
    if (event.detail < 2 || !(event.target instanceof Element) || !event.target.closest('button')) return;
    event.preventDefault();
    event.stopPropagation();
  }, { capture: true });
}

/** @param {string} name @param {Child} text @param {boolean} [checked] */
export const checkbox = (name, text, checked = false) => h('label', 'check', h('input', { type: 'checkbox', name, checked }), text);

/** @param {string} title @param {Child} [lede] @param {Child} [actions] */
export const heading = (title, lede, actions) => h('header', 'heading', h('div', {}, h('h1', {}, title), lede && h('p', 'lede', lede)), actions && h('div', 'actions', actions));

/** @param {string} title @param {...Child} content */
export const section = (title, ...content) => h('section', 'section', h('h2', 'rubric', title), content);

/** @param {string} picture @param {string} title @param {string} advice @param {Child} [actions] */
export const emptyState = (picture, title, advice, actions) => /** @type {Child} */ (h('div', 'empty', icon(picture), h('h2', {}, title), h('p', {}, advice), actions && h('div', 'actions', actions)));

/** A whole page that has only this to say. @type {typeof emptyState} */
export const deadEnd = (picture, title, advice, actions) => [h('h1', 'unseen', title), emptyState(picture, title, advice, actions)];

/** A count beside a name, unless it is zero. @param {number} count */
export const badge = (count) => count > 0 && h('span', 'badge first', formatNumber(count));

/** Says that a list has been cut short, and offers the rest. @param {number} shown @param {number} total @param {() => unknown} showMore */
export const cutShort = (shown, total, showMore) => shown < total
  && h('p', 'more actions', h('span', 'quiet', t('{0} of {1} are shown.', shown, total)), button(t('Show more'), showMore));

/** @typedef {{name: Child, href: string, isCurrent: boolean}} Tab */

/** @param {string} kind "tabs" scroll sideways; "switch" is for a few @param {string} name @param {Tab[]} entries */
export function tabs(kind, name, entries) {
  const bar = h('nav', { class: kind, 'aria-label': name }, entries.map((tab) => h('a', { href: tab.href, 'aria-current': tab.isCurrent && 'page' }, tab.name)));
  addEventListener('pageshown', () => {
    const chosen = bar.querySelector('[aria-current]');
    if (chosen instanceof HTMLElement) bar.scrollLeft = chosen.offsetLeft - (bar.clientWidth - chosen.offsetWidth) / 2;
  }, { once: true });
  return bar;
}

/** @param {string[]} titles @param {Child[][]} rows @param {string} [whenEmpty] */
export function table(titles, rows, whenEmpty = t('None.')) {
  if (!rows.length) return h('p', 'quiet', whenEmpty);
  // It can take the focus, so that a keyboard can scroll a wide one.
  return h('div', { class: 'table', tabindex: 0 }, h('table', {},
    h('thead', {}, h('tr', {}, titles.map((title) => h('th', { scope: 'col' }, title || h('span', 'unseen', t('Actions')))))),
    h('tbody', {}, rows.map((row) => h('tr', {}, row.map((cell, index) => h('td', { 'data-title': index > 0 && titles[index] }, cell)))))));
}

/** @param {string} name @param {Record<string, string>} options values to their names @param {string} chosen @param {Record<string, any>} [attributes] */
export function select(name, options, chosen, attributes = {}) {
  return h('select', { name, ...attributes }, Object.entries(options).map(([value, text]) => h('option', { value, selected: value === chosen }, text)));
}

/** @param {string} name @param {Record<string, string>} options @param {string} chosen @param {(value: string) => void} choose */
export function chooser(name, options, chosen, choose) {
  const element = select(name, options, chosen, { 'aria-label': name });
  element.addEventListener('change', () => choose(element.value));
  return element;
}

/** @param {string} title @param {HTMLElement} control @param {string} [hint] */
export const labelled = (title, control, hint) => h('label', 'field', h('span', {}, title), control, hint && h('small', {}, hint));

/** @param {string} title @param {string} name @param {Record<string, any>} [attributes] @param {string} [hint] */
export const field = (title, name, attributes = {}, hint = '') => labelled(title, h('input', { name, ...attributes }), hint);

/** @param {string} title @param {boolean} [required] */
export const newPasswordField = (title, required = true) => field(title, 'password', { type: 'password', autocomplete: 'new-password', minlength: 8, required }, t('At least 8 characters.'));

/**
 * The values of a form that differ from those it began with. A box that is not ticked gives no value.
 * @param {Record<string, string>} values @param {Record<string, string | number | boolean | null | undefined>} before @returns {Fields}
 */
export function changesIn(values, before) {
  const now = Object.entries(before).map(([name, was]) => [name, typeof was === 'boolean' ? name in values : values[name] ?? String(was ?? '')]);
  return Object.fromEntries(now.filter(([name, value]) => String(value) !== String(before[String(name)] ?? '')));
}

/**
 * A failure shows in the form, which keeps what was typed.
 * @param {Child} content @param {string} verb @param {(values: Record<string, string>) => unknown} submit
 */
export function form(content, verb, submit) {
  const problem = h('p', { class: 'problem', role: 'alert' });
  const confirm = h('button', 'button primary', verb);
  const element = h('form', 'form', content, problem, h('div', 'actions', confirm));
  element.addEventListener('submit', async (event) => {
    event.preventDefault();
    confirm.disabled = true;
    problem.textContent = '';
    try {
      await submit(Object.fromEntries([...new FormData(element)].map(([name, value]) => [name, String(value).replaceAll('\r\n', '\n')])));
    } catch (error) {
      problem.textContent = messageOf(error);
    }
    confirm.disabled = false;
  });
  return element;
}
