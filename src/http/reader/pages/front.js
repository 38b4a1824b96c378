import { get, partUrl, session } from '../api.js';
import { h, link, term } from '../dom.js';
import { favouriteButton, itemLink, itemList, stars, tile } from '../parts/cards.js';
import { chooser, deadEnd, section, tabs } from '../parts/controls.js';
import { reload } from '../router.js';
import { categoryName, formatDay, label, languageName, t } from '../words.js';

const STANDARD = ['politics', 'finance', 'technology', 'science', 'environment', 'sports', 'entertainment', 'military', 'society', 'health', 'education', 'cars', 'property', 'games', 'lifestyle'];
const UNDER_THE_LEAD = 4;
const BELOW_THE_LEAD = 6;
const BESIDE_THE_LEAD = 3;
const PICTURES = 4;
const LEAD_PHOTO_WIDTH = 600;
const OWN_CATEGORIES = 12;

/** The standard ones keep their usual order, before the sources' own. @param {Tag[]} categories @param {string} chosen */
function categoryBar(categories, chosen) {
  const present = categories.map(({ key }) => key);
  const keys = [...STANDARD.filter((key) => present.includes(key)), ...present.filter((key) => !STANDARD.includes(key)).slice(0, OWN_CATEGORIES)];
  return tabs('tabs', t('Categories'), [
    ...['', ...keys].map((key) => ({ name: key ? categoryName(key) : t('Top stories'), href: link('', { category: key }), isCurrent: key === chosen })),
    ...keys.length < present.length ? [{ name: t('All categories'), href: link('reports', { by: 'category' }), isCurrent: false }] : [],
  ]);
}

/** A thumbnail is too small to span the lead, so only a large photo does. @param {Headline} event @returns {Promise<boolean>} */
async function hasLargePhoto({ picture }) {
  /** @type {Item | null} */
  const item = picture && await get(`items/${picture}`).catch(() => null);
  return item?.type === 'image' && (item.width ?? 0) >= LEAD_PHOTO_WIDTH;
}

/** @param {Headline} event @param {string} rank @param {boolean} [isWide] */
function headline(event, rank, isWide = false) {
  const item = event.lead;
  return h('article', `headline ${rank}`,
    event.picture && h('a', { class: `thumbnail ${isWide ? 'wide' : ''}`, href: itemLink(item), tabindex: -1, 'aria-hidden': 'true' },
      h('img', { src: partUrl(event.picture, isWide ? 'full.jpg' : 'thumbnail.jpg'), alt: '' })),
    h('p', 'kicker', stars(item.stars, item.stars_reason), item.category && categoryName(item.category)),
    h('h2', { lang: item.language }, h('a', { href: itemLink(item), 'data-stop': true }, item.title)),
    item.abstract && item.abstract !== item.title && h('p', { class: 'abstract', lang: item.language }, item.abstract),
    h('p', 'meta', item.source && h('span', 'source', item.source), h('span', {}, formatDay(item.date)),
      event.count > 1 && h('a', { href: link(`event/${event.connector}`) }, t('{0} report|{0} reports', event.count)),
      event.sources > 1 && h('span', {}, t('{0} source|{0} sources', event.sources))),
    favouriteButton(item.id));
}

/** @param {Headline} event */
async function otherReports(event) {
  /** @type {Item[]} */
  const items = event.count > 1 ? (await get('items', { q: `connector:${event.connector}`, sort: 'date', limit: UNDER_THE_LEAD + 1 })).items : [];
  const others = items.filter(({ id }) => id !== event.lead.id).slice(0, event.picture ? 2 : UNDER_THE_LEAD);
  return others.length > 0 && h('ul', 'other-reports', others.map((item) => h('li', {},
    h('a', { href: itemLink(item), lang: item.language }, item.title), ' ', h('span', 'quiet', item.source ?? label(item.type)))));
}

/** @param {Headline[]} events */
async function headlines([lead, ...rest]) {
  if (!lead) return null;
  const beside = rest.slice(0, lead.picture || lead.count > 2 ? BESIDE_THE_LEAD : BESIDE_THE_LEAD - 1);
  return [
    h('div', 'top-stories',
      h('div', {}, headline(lead, 'lead', await hasLargePhoto(lead)), await otherReports(lead)),
      beside.length > 0 && h('div', 'beside', beside.map((event) => headline(event, '')))),
    h('div', 'other-stories', rest.slice(beside.length, beside.length + BELOW_THE_LEAD).map((event) => headline(event, ''))),
  ];
}

/** In an archive of several languages, the front page can keep to one. @param {Tag[]} languages @param {string} chosen */
function editionChooser(languages, chosen) {
  const options = { '': t('All languages'), ...Object.fromEntries(languages.map(({ key }) => [key, languageName(key)])) };
  return languages.length > 1 && chooser(t('Language'), options, chosen, (edition) => {
    localStorage.setItem('edition', edition);
    reload();
  });
}

/** @param {Address} address @returns {Promise<Page>} */
export async function frontPage({ query: { category = '' } }) {
  /** @type {Tag[]} */
  const languages = (await get('facets/lang')).values;
  const edition = languages.find(({ key }) => key === localStorage.getItem('edition'))?.key ?? '';
  const inEdition = edition && term('lang', edition);
  const q = `${category && term('category', category)} ${inEdition}`.trim();
  const [categories, top, pictures, latest] = await Promise.all([
    get('facets/category', { q: inEdition }),
    get('events', { view: 'headlines', q }).then(({ events }) => headlines(events)),
    get('items', { view: 'hot-pictures', q, limit: PICTURES }),
    itemList({ q, sort: 'date' }),
  ]);
  const title = category ? categoryName(category) : t('Front page');
  if (!latest && !q) {
    const upload = !session.me?.read_only && h('a', { class: 'button primary', href: link('upload') }, t('Upload'));
    return { title, content: deadEnd('paper', t('The archive is empty'), t('Drop articles, photos, recordings or clips anywhere on this page.'), upload) };
  }
  return {
    title,
    isKept: true,
    content: [
      h('h1', 'unseen', title),
      h('div', 'category-bar', categoryBar(categories.values, category), editionChooser(languages, edition)),
      top,
      pictures.items.length > 0 && section(t('Hot pictures'), h('div', 'tiles strip', pictures.items.map(tile))),
      section(t('Latest'), latest ?? h('p', 'quiet', t('None.'))),
    ],
  };
}
