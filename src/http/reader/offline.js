// Keeps the favourites' texts and pictures on this device, for sw.js to answer with. What is no
// longer a visible favourite goes at the next visit, and everything at logout.
import { get, partUrl } from './api.js';

const CACHE = 'reader';
const STORIES_KEPT = 500;
export const FAVOURITES_PAGE = { view: 'favourites', limit: STORIES_KEPT };

let work = Promise.resolve();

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

/** @param {string | undefined} only */
async function refresh(only) {
  /** @type {Item[]} */
  const items = (await get('items', FAVOURITES_PAGE)).items;
  const lists = ['api/me', 'api/fields', 'api/favourites', `api/items?view=favourites&limit=${STORIES_KEPT}`];
  const wanted = new Set([...lists, ...items.flatMap(urlsOf)].map((url) => new URL(url, location.href).href));
  const cache = await caches.open(CACHE);
  for (const kept of await cache.keys()) if (!wanted.has(kept.url)) await cache.delete(kept);
  const changed = only ? items.filter((item) => item.id === only) : items;
  for (const url of [...lists, ...changed.flatMap(urlsOf)]) await cache.add(url).catch(() => {});
}

/** @param {string} [only] the one item that has changed */
export const keepFavourites = (only) => inTurn(() => refresh(only));

export const forgetFavourites = () => inTurn(() => caches.delete(CACHE));
