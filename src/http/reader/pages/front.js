import { get, partUrl, session } from '../api.js';
import { h, link, term } from '../dom.js';
import { favouriteButton, itemLink, itemList, stars, tile } from '../parts/cards.js';
import { emptyState, section, tabs } from '../parts/controls.js';
import { categoryName, formatDay, t } from '../words.js';

const STANDARD = ['politics', 'finance', 'technology', 'science', 'sports', 'entertainment', 'military', 'society', 'health', 'education', 'cars', 'property', 'games', 'lifestyle'];
const HEADLINES = 10;
const BESIDE_THE_LEAD = 3;
const PICTURES = 4;

/** The standard ones keep their usual order, before the sources' own. @param {Tag[]} categories @param {string} chosen */
function categoryBar(categories, chosen) {
  const present = categories.map(({ key }) => key);
  const keys = [...STANDARD.filter((key) => present.includes(key)), ...present.filter((key) => !STANDARD.includes(key)).slice(0, 12)];
  return tabs('tabs', t('Categories'), ['', ...keys].map((key) => ({
    name: key ? categoryName(key) : t('Top stories'), href: link('', { category: key }), isCurrent: key === chosen,
  })));
}

/** @param {Headline} event @param {string} rank */
function headline(event, rank) {
  const item = event.lead;
  return h('article', `headline ${rank}`,
    event.picture && h('a', { class: 'thumbnail', href: itemLink(item), tabindex: -1, 'aria-hidden': 'true' }, h('img', { src: partUrl(event.picture, 'thumbnail.jpg'), alt: '' })),
    h('p', 'kicker', stars(item.stars, item.stars_reason), item.category && categoryName(item.category)),
    h('h2', { lang: item.language }, h('a', { href: itemLink(item), 'data-stop': true }, item.title)),
    item.abstract && item.abstract !== item.title && h('p', { class: 'abstract', lang: item.language }, item.abstract),
    h('p', 'meta', item.source && h('span', 'source', item.source), h('span', {}, formatDay(item.date)),
      event.count > 1 && h('a', { href: link(`event/${event.connector}`) }, t('{0} report|{0} reports', event.count)),
      event.sources > 1 && h('span', {}, t('{0} source|{0} sources', event.sources))),
    favouriteButton(item.id));
}

/** @param {Headline[]} events */
function headlines([lead, ...rest]) {
  return lead && [
    h('div', 'top-stories', headline(lead, 'lead'), rest.length > 0 && h('div', {}, rest.slice(0, BESIDE_THE_LEAD).map((event) => headline(event, 'second')))),
    rest.length > BESIDE_THE_LEAD && h('div', 'other-stories', rest.slice(BESIDE_THE_LEAD).map((event) => headline(event, 'third'))),
  ];
}

/** @param {Address} address @returns {Promise<Page>} */
export async function frontPage({ query: { category = '' } }) {
  const q = category && term('category', category);
  const [categories, top, pictures, latest] = await Promise.all([
    get('facets/category'),
    get('events', { view: 'headlines', q, limit: HEADLINES }),
    get('items', { view: 'hot-pictures', q, limit: PICTURES }),
    itemList({ q, sort: 'date' }),
  ]);
  const title = category ? categoryName(category) : t('Front page');
  if (!latest && !category) {
    const upload = !session.me?.read_only && h('a', { class: 'button primary', href: link('upload') }, t('Upload'));
    return { title, content: emptyState('paper', t('The archive is empty'), t('Drop articles, photos, recordings or clips anywhere on this page.'), upload) };
  }
  return {
    title,
    isKept: true,
    content: [
      h('h1', 'unseen', title),
      categoryBar(categories.values, category),
      headlines(top.events),
      pictures.items.length > 0 && section(t('Hot pictures'), h('div', 'tiles strip', pictures.items.map(tile))),
      section(t('Latest'), latest ?? h('p', 'quiet', t('None.'))),
    ],
  };
}
