import { h } from '../dom.js';
import { go, reload } from '../router.js';
import { t } from '../words.js';
import { button, form, toast } from './controls.js';
import { icon } from './icons.js';

/** @param {string} title @param {Child} content */
export function showDialog(title, content) {
  const dialog = h('dialog', { 'aria-label': title });
  const close = () => dialog.close();
  dialog.append(h('div', 'title', h('h2', {}, title), button(icon('cross'), close, { class: 'bare', 'aria-label': t('Close') })), h('div', 'body', content));
  dialog.addEventListener('close', () => dialog.remove());
  addEventListener('hashchange', close, { once: true });
  document.body.append(dialog);
  dialog.showModal();
  const first = dialog.querySelector('input, textarea');
  if (first instanceof HTMLElement) first.focus();
  return dialog;
}

/**
 * A form that closes once `submit` has succeeded.
 * @param {string} title @param {Child} content @param {string} verb @param {(values: Record<string, string>) => unknown} submit
 */
export function ask(title, content, verb, submit) {
  const dialog = showDialog(title, form(content, verb, async (values) => {
    await submit(values);
    dialog.close();
  }));
}

/** Shows the page afresh, or another one, and says what was done. @param {string} message @param {string} [target] */
export async function announce(message, target) {
  await (target ? go(target) : reload());
  toast(message);
}

/**
 * Asks before an action on something that `what` names.
 * @param {string} verb @param {string} what @param {() => Promise<unknown>} action @param {string} done
 */
export function confirmAction(verb, what, action, done) {
  ask(verb, h('p', {}, what), verb, () => action().then(() => announce(done)));
}

/** @param {string} title @param {string} secret @param {string} advice */
export function showSecret(title, secret, advice) {
  const box = h('input', { class: 'secret', readonly: true, value: secret, 'aria-label': title, onfocus: () => box.select() });
  const copy = async () => {
    await navigator.clipboard.writeText(secret);
    toast(t('Copied.'));
  };
  showDialog(title, h('div', 'form', h('p', {}, advice), box, navigator.clipboard && h('div', 'actions', button(t('Copy'), copy))));
}
