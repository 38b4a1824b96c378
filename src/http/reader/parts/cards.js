// An item in a list, and lists that load more as they are scrolled.
import { get, partUrl, send, session } from '../api.js';
import { fill, h, link } from '../dom.js';
import { syncFavourites } from '../offline.js';
import { categoryName, explain, formatDay, formatDuration, formatWhen, t } from '../words.js';
import { button } from './controls.js';
import { icon } from './icons.js';

const PAGE_SIZE = 30;

/** @param {number} count @param {string} [reason] */
export function stars(count, reason) {
  const name = t('{0} star|{0} stars', count);
  return h('span', { class: 'stars', role: 'img', 'aria-label': name, title: reason ? explain(reason) : name }, '★'.repeat(count), h('span', {}, '★'.repeat(5 - count)));
}

function markFavourites() {
  for (const mark of document.querySelectorAll('[data-favourite]')) {
    mark.ariaPressed = String(session.favourites.has(mark.getAttribute('data-favourite') ?? ''));
  }
}
addEventListener('pageshown', markFavourites);
addEventListener('favouriteschanged', markFavourites);

/** @param {string} id @param {boolean} [hasText] */
export function favouriteButton(id, hasText = false) {
  const toggle = async () => {
    const was = session.favourites.has(id);
    await send(was ? 'DELETE' : 'PUT', `favourites/${id}`).catch((error) => {
      // Another device may have removed it already.
      if (!was || error.status !== 404) throw error;
    });
    session.favourites[was ? 'delete' : 'add'](id);
    markFavourites();
    syncFavourites();
  };
  return button([icon('bookmark'), hasText && t('Favourite')], toggle, {
    class: hasText ? 'button' : 'bare', 'data-favourite': id, 'aria-label': t('Favourite'), 'aria-pressed': String(session.favourites.has(id)),
  });
}

/** @param {string[]} stretches plain and matching in turn */
const marked = (stretches) => stretches.map((text, index) => (index % 2 ? h('mark', {}, text) : text));

/** @param {Item} item */
export const itemLink = (item) => link(`item/${item.id}`, { at: item.snippet?.second });

/** @param {Item} item */
const hasPicture = (item) => item.type === 'image' || item.type === 'video';

/** @param {Item} item */
function thumbnail(item) {
  return h('a', { class: `thumbnail ${item.type}`, href: itemLink(item), tabindex: -1, 'aria-hidden': 'true' },
    hasPicture(item) ? h('img', { src: partUrl(item.id, 'thumbnail.jpg'), alt: '', loading: 'lazy' }) : icon('audio'),
    item.duration ? h('span', 'duration', icon('video'), formatDuration(item.duration)) : null);
}

/** @param {Item} item @param {...Child} more */
function byline(item, ...more) {
  return h('p', 'meta',
    item.stars > 1 && stars(item.stars, item.stars_reason),
    item.source && h('span', 'source', item.source),
    h('span', {}, formatWhen(item)),
    item.category && h('span', {}, categoryName(item.category)),
    item.copies.length > 0 && h('span', {}, t('{0} copy|{0} copies', item.copies.length)),
    more);
}

/** @param {Item} item */
export function card(item) {
  const { snippet } = item;
  const text = snippet ? snippet.text.join('') : item.abstract;
  return h('article', 'card',
    h('div', 'words',
      h('h3', { lang: item.language }, h('a', { href: itemLink(item), 'data-stop': true }, snippet ? marked(snippet.title) : item.title)),
      text && text !== item.title && h('p', { class: 'abstract', lang: item.language }, snippet ? marked(snippet.text) : text),
      byline(item,
        snippet?.in_copy && h('span', {}, t('Found in a copy')),
        typeof snippet?.second === 'number' && h('span', {}, t('Said at {0}', formatDuration(snippet.second))))),
    item.type !== 'text' && thumbnail(item),
    favouriteButton(item.id));
}

/** @param {Item} item */
export function tile(item) {
  return h('figure', 'tile', thumbnail(item),
    h('figcaption', {}, h('a', { href: itemLink(item), lang: item.language, 'data-stop': true }, item.title), h('p', 'meta', item.source && h('span', 'source', item.source), h('span', {}, formatDay(item.date)))));
}

/** What loads the next page of a list, by the list's foot. @type {WeakMap<Element, () => Promise<unknown>>} */
const nextPages = new WeakMap();

/** Loads the next page of the list in `holder`, and tells whether there was one. @param {Element} holder */
export async function growList(holder) {
  const grow = [...holder.querySelectorAll('.more')].map((foot) => nextPages.get(foot)).find(Boolean);
  return grow?.().then(() => true, () => false) ?? false;
}

/**
 * @param {Fields} query for /api/items
 * @param {{empty?: Child, kind?: string, show?: (item: Item) => HTMLElement, onFirstPage?: (items: Item[]) => void}} [options]
 */
export async function itemList(query, { empty = null, kind = 'cards', show = card, onFirstPage } = {}) {
  const list = h('div', kind);
  const foot = h('div', 'more');
  /** @param {string} [cursor] @returns {Promise<Item[]>} */
  const load = async (cursor) => {
    /** @type {{items: Item[], next: string | null}} */
    const { items, next } = await get('items', { ...query, limit: query.limit ?? PAGE_SIZE, cursor });
    list.append(...items.map(show));
    /** @type {Promise<unknown> | undefined} */
    let loading;
    const grow = () => (loading ??= load(String(next)).finally(() => { loading = undefined; }));
    const more = next && button(t('Show more'), grow);
    if (more) nextPages.set(foot, grow);
    else nextPages.delete(foot);
    fill(foot, more);
    if (more) {
      new IntersectionObserver((seen, observer) => {
        if (!seen.some((entry) => entry.isIntersecting)) return;
        observer.disconnect();
        if (more.isConnected) more.click();
      }, { rootMargin: '600px' }).observe(more);
    }
    return items;
  };
  const first = await load();
  onFirstPage?.(first);
  return first.length ? [h('h2', 'unseen', t('Items')), list, foot] : empty;
}
