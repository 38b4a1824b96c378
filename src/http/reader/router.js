// Shows the page that the address names. Going back gives the list as it was left, with all that
// had been loaded and at the same place.
import { ApiError, messageOf } from './api.js';
import { fill, h, link } from './dom.js';
import { button, emptyState } from './parts/controls.js';
import { t } from './words.js';

const PAGES_KEPT = 12;

/** @typedef {(address: Address) => Promise<Page>} Route */
/** @typedef {{page: Page, element: HTMLElement, scroll: number}} Visit */

export const main = h('main', { id: 'main', tabindex: -1 });

/** @type {Map<number, Visit>} */
const visits = new Map();
/** @type {Visit | undefined} */
let current;
/** @type {Record<string, Route>} */
let routes = {};
let turn = 0;

/** @returns {Address} */
export function address() {
  const [path, ...query] = location.hash.replace(/^#\/?/, '').split('?');
  return { parts: path.split('/'), query: Object.fromEntries(new URLSearchParams(query.join('?'))) };
}

/** @param {unknown} error @returns {Page} */
function errorPage(error) {
  const status = error instanceof ApiError ? error.status : 500;
  const retry = button(t('Try again'), reload);
  if (status === 404) {
    const home = h('a', { class: 'button', href: link('') }, t('Front page'));
    return { title: t('Not found'), content: emptyState('search', t('Not found'), t('It may have been withdrawn or removed, or the address is wrong.'), home) };
  }
  if (status === 0) {
    const favourites = h('a', { class: 'button primary', href: link('favourites') }, t('Favourites'));
    return { title: t('Offline'), content: emptyState('alert', messageOf(error), t('Your favourites can still be read.'), [favourites, retry]) };
  }
  return { title: t('That did not work'), content: emptyState('alert', t('That did not work'), messageOf(error), retry) };
}

/** @param {number} key @returns {Promise<Visit>} */
async function visit(key) {
  const wanted = address();
  const route = Object.hasOwn(routes, wanted.parts[0]) ? routes[wanted.parts[0]] : () => Promise.reject(new ApiError(404, ''));
  /** @param {Page} page */
  const made = (page) => ({ page, element: h('div', 'page', page.content), scroll: 0 });
  try {
    const fresh = made(await route(wanted));
    if (fresh.page.isKept) visits.set(key, fresh);
    if (visits.size > PAGES_KEPT) visits.delete([...visits.keys()][0]);
    return fresh;
  } catch (error) {
    if (!(error instanceof ApiError)) console.error(error);
    return made(errorPage(error));
  }
}

/** @param {number} [scroll] */
async function show(scroll) {
  const mine = ++turn;
  if (current) current.scroll = scrollY;
  if (!history.state) history.replaceState({ key: Date.now() + Math.random() }, '');
  const { key } = history.state;
  main.ariaBusy = 'true';
  const next = visits.get(key) ?? await visit(key);
  if (mine !== turn) return;
  current = next;
  main.ariaBusy = 'false';
  fill(main, next.element);
  document.title = `${next.page.title} · newsfs`;
  dispatchEvent(new Event('pageshown'));
  const first = main.querySelector('[autofocus]');
  if (scroll === undefined) (first instanceof HTMLElement ? first : main).focus({ preventScroll: true });
  scrollTo(0, scroll ?? next.scroll);
}

/** Loads the page afresh, after a change. */
export function reload() {
  visits.clear();
  return show(scrollY);
}

/** Goes elsewhere after a change. @param {string} target */
export function go(target) {
  visits.clear();
  if (location.hash === target) reload();
  else location.hash = target;
}

/** @param {Record<string, Route>} table */
export function useRoutes(table) {
  routes = table;
  visits.clear();
  return show();
}

history.scrollRestoration = 'manual';
addEventListener('hashchange', () => show());
// The browser does nothing for a link to the page that is shown.
addEventListener('click', ({ target }) => {
  if (target instanceof Element && target.closest('a')?.getAttribute('href') === (location.hash || link(''))) reload();
});
