// Keeps the favourites' texts and pictures on this device, for sw.js to answer with. What is no
// longer a visible favourite goes at the next visit, and everything at logout.
import { get, partUrl, session } from './api.js';

const CACHE = 'reader';
const STORIES_KEPT = 500;
export const FAVOURITES_PAGE = { view: 'favourites', limit: STORIES_KEPT };

let work = Promise.resolve();
let turn = 0;
let known = '';

/** @param {() => Promise<unknown>} step */
function inTurn(step) {
  if ('caches' in window) work = work.then(step).then(() => {}, () => {});
  return work;
}

/** @param {Item} item */
function urlsOf({ id, type }) {
  const pictures = { text: [], audio: [], video: ['thumbnail.jpg'], image: ['thumbnail.jpg', 'full.jpg'] }[type];
  return [`api/stories/${id}`, ...pictures.map((part) => partUrl(id, part))];
}

/** A refusal is ordinary, as just after a logout, but cache.add() logs it as an error. @param {Cache} cache @param {string} url */
async function keepAnswer(cache, url) {
  const response = await fetch(url);
  if (response.ok) await cache.put(url, response);
}

/** @param {boolean} renews also what is kept already */
async function keep(renews) {
  /** @type {Item[]} */
  const items = (await get('items', FAVOURITES_PAGE)).items;
  const lists = ['api/me', 'api/fields', 'api/favourites', `api/items?view=favourites&limit=${STORIES_KEPT}`];
  const wanted = new Set([...lists, ...items.flatMap(urlsOf)].map((url) => new URL(url, location.href).href));
  const cache = await caches.open(CACHE);
  for (const kept of await cache.keys()) if (!wanted.has(kept.url)) await cache.delete(kept);
  for (const url of [...lists, ...items.flatMap(urlsOf)]) {
    if (renews || lists.includes(url) || !await cache.match(url)) await keepAnswer(cache, url).catch(() => {});
  }
}

/** Takes up what has changed among the favourites and saved searches, here or on another device. */
export async function syncFavourites() {
  const mine = ++turn;
  const now = await get('favourites').catch(() => null);
  if (!now || mine !== turn) return;
  session.favourites = new Set(now.ids);
  dispatchEvent(new Event('favouriteschanged'));
  const isFirst = !known;
  if (known !== JSON.stringify(now)) inTurn(() => keep(isFirst));
  known = JSON.stringify(now);
}

export function forgetFavourites() {
  known = '';
  return inTurn(() => caches.delete(CACHE));
}
