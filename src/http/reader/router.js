// Shows the page that the address names. Going back or reloading gives it as it was left: with all
// that had been loaded, at the same place, and with the keyboard on the same link.
import { ApiError, messageOf, session } from './api.js';
import { fill, h, link } from './dom.js';
import { growList } from './parts/cards.js';
import { button, deadEnd } from './parts/controls.js';
import { t } from './words.js';

const PAGES_KEPT = 12;
const PLACES_KEPT = 100;

/** @typedef {(address: Address) => Promise<Page>} Route */
/** @typedef {{page: Page, element: HTMLElement}} Visit */
/** @typedef {{scroll: number, href?: string | null, nth?: number}} Place */

export const main = h('main', { id: 'main', tabindex: -1 });

/** @type {Map<number, Visit>} */
const visits = new Map();
/** Where each entry of the history was left. @type {Map<number, Place>} */
const places = new Map(JSON.parse(sessionStorage.getItem('places') ?? '[]'));
/** The entry that is shown. @type {number | undefined} */
let shownKey;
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
    return { title: t('Not found'), content: deadEnd('search', t('Not found'), t('It may have been withdrawn or removed, or the address is wrong.'), home) };
  }
  if (status === 0) {
    const favourites = h('a', { class: 'button primary', href: link('favourites') }, t('Favourites'));
    return { title: t('Offline'), content: deadEnd('alert', messageOf(error), t('Your favourites can still be read.'), [favourites, retry]) };
  }
  return { title: t('That did not work'), content: deadEnd('alert', t('That did not work'), messageOf(error), retry) };
}

/** @param {number} key @returns {Promise<Visit>} */
async function visit(key) {
  const wanted = address();
  const route = Object.hasOwn(routes, wanted.parts[0]) ? routes[wanted.parts[0]] : () => Promise.reject(new ApiError(404, ''));
  /** @param {Page} page */
  const made = (page) => ({ page, element: h('div', 'page', page.content) });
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

/** @param {string | null | undefined} href */
const linksTo = (href) => [...main.querySelectorAll('a')].filter((anchor) => anchor.getAttribute('href') === href && anchor.tabIndex >= 0);

/** Only a link is remembered: after a change, the button in the same place could be another row's. */
function rememberPlace() {
  if (shownKey === undefined) return;
  const anchor = document.activeElement?.closest('a') ?? document.activeElement?.closest('article')?.querySelector('a[data-stop]');
  const href = anchor && main.contains(anchor) ? anchor.getAttribute('href') : null;
  places.delete(shownKey);
  places.set(shownKey, { scroll: scrollY, href, nth: linksTo(href).findIndex((other) => other === anchor) });
  sessionStorage.setItem('places', JSON.stringify([...places].slice(-PLACES_KEPT)));
}

/** @param {Place} place @param {number} mine */
async function returnTo({ scroll, href, nth = 0 }, mine) {
  while (document.documentElement.scrollHeight < scroll + innerHeight && await growList(main)) if (mine !== turn) return;
  (linksTo(href)[Math.max(nth, 0)] ?? main).focus({ preventScroll: true });
  scrollTo(0, scroll);
}

async function show() {
  const mine = ++turn;
  rememberPlace();
  if (!history.state) history.replaceState({ key: Date.now() + Math.random() }, '');
  const { key } = history.state;
  main.ariaBusy = 'true';
  const next = visits.get(key) ?? await visit(key);
  if (mine !== turn) return;
  // Until it is back in its place, that is not to be forgotten.
  shownKey = undefined;
  fill(main, next.element);
  document.title = `${next.page.title} · newsfs`;
  await returnTo(places.get(key) ?? { scroll: 0 }, mine);
  if (mine !== turn) return;
  shownKey = key;
  main.ariaBusy = 'false';
  const first = main.querySelector('[autofocus]');
  if (first instanceof HTMLElement) first.focus();
  dispatchEvent(new Event('pageshown'));
}

/** Loads the page afresh, after a change. */
export function reload() {
  visits.clear();
  return show();
}

/** Goes elsewhere after a change. @param {string} target */
export function go(target) {
  if (location.hash === target) return reload();
  visits.clear();
  location.hash = target;
  return new Promise((shown) => addEventListener('pageshown', shown, { once: true }));
}

/** @param {Record<string, Route>} table */
export function useRoutes(table) {
  routes = table;
  shownKey = undefined;
  visits.clear();
  return show();
}

history.scrollRestoration = 'manual';
addEventListener('hashchange', show);
addEventListener('pagehide', () => session.me && rememberPlace());
// The browser does nothing for a link to the page that is shown.
addEventListener('click', ({ target }) => {
  if (target instanceof Element && target.closest('a')?.getAttribute('href') === (location.hash || link(''))) reload();
});
