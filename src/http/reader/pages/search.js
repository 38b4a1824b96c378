// The query in the box is the whole state: a facet or a bar of the histogram adds a term to it.
import { ApiError, get, mayEdit, note, partUrl, send } from '../api.js';
import { fill, h, link, queryString } from '../dom.js';
import { facetFields } from '../fields.js';
import { syncFavourites } from '../offline.js';
import { briefing } from '../parts/briefing.js';
import { card, itemLink, itemList, stars } from '../parts/cards.js';
import { bars, histogram } from '../parts/charts.js';
import { button, chooser, deadEnd, emptyState, heading, tabs, toast } from '../parts/controls.js';
import { exportButton } from '../parts/downloads.js';
import { filterChips, queryParts, tagName } from '../parts/filters.js';
import { icon } from '../parts/icons.js';
import { topicLink, topicLinks } from '../parts/topics.js';
import { formatDay, formatSpan, labelOf, momentOf, t } from '../words.js';
import { editSubscription } from './subscriptions.js';

const FACET_ROWS = 7;
const MOST_FACET_ROWS = 5000;
const ITEMS_IN_CHAPTERS = 60;
const PLAIN_FACETS = ['type', 'stars', 'lang'];

/** @typedef {import('../parts/filters.js').Part} Part */

/** Below a place that the query names, its own places are the useful ones. @param {string} q @param {Part[]} parts @param {Tag[]} countries */
async function placesFor(q, parts, countries) {
  const under = parts.filter(({ field }) => field?.facet === 'place').pop()?.value;
  const { values } = under ? await get('facets/place', { q, under, limit: FACET_ROWS + 1 }) : { values: [] };
  return values.length ? { places: values, under } : { places: countries };
}

/** @param {import('../fields.js').Facet} field @param {Tag[]} tags one more than is shown, if there are more @param {Fields} asked @param {(q: string) => string} target */
function facetGroup(field, tags, asked, target) {
  const group = h('div');
  /** @param {Tag[]} all @param {number} limit */
  const show = (all, limit) => fill(group,
    bars(all.slice(0, limit).map((tag) => ({ name: tagName(field.facet, tag), count: tag.count, href: target(tag.query), page: topicLink(field.facet, tag.key) }))),
    all.length > limit && button(t('Show more'), async () => {
      const larger = Math.min(limit * 5, MOST_FACET_ROWS);
      show((await get(`facets/${field.facet}`, { ...asked, limit: Math.min(larger + 1, MOST_FACET_ROWS) })).values, larger);
      [...group.querySelectorAll('a')].filter(({ className }) => className !== 'about')[limit]?.focus();
    }, { class: 'plain' }));
  return h('section', {}, h('h2', 'rubric', labelOf(field)), show(tags, FACET_ROWS));
}

/** @param {Facets} facets @param {{q: string, under?: string}} asked @param {(q: string) => string} target @param {HTMLElement} results */
function facetPanel(facets, { q, under }, target, results) {
  // Those with few values, such as the type, go last.
  const shown = facetFields().filter(({ kind, facet }) => kind !== 'date' && facets[facet].some(({ count }) => count < facets.total))
    .sort((a, b) => Number(PLAIN_FACETS.includes(a.facet)) - Number(PLAIN_FACETS.includes(b.facet)));
  const groups = shown.map((field) => facetGroup(field, facets[field.facet], { q, under: field.facet === 'place' && under }, target));
  return groups.length > 0 && h('details', { class: 'facets', open: matchMedia('(min-width: 1100px)').matches }, h('summary', {}, t('Narrow the results')),
    button(t('Skip to the results'), () => results.focus(), { class: 'skip button' }), groups);
}

/** @typedef {(event: Headline, items: Item[]) => Child} Chapter */

/** The first matches by event and time. @param {string} q @param {string} sort @param {string} digest @param {Chapter} write */
async function chapters(q, sort, digest, write) {
  const asked = { q, sort, limit: ITEMS_IN_CHAPTERS };
  /** @type {[{events: Headline[]}, {items: Item[], next: string | null}]} */
  const [{ events }, { items, next }] = await Promise.all([get('events', asked), get('items', { ...asked, snippets: true })]);
  items.sort((a, b) => momentOf(a) - momentOf(b));
  return [
    events.map((event) => h('section', 'chapter',
      h('h2', { lang: event.lead.language }, h('a', { href: link(`event/${event.connector}`) }, event.name)),
      h('p', 'meta', stars(event.stars), h('span', {}, formatSpan(event)), h('span', {}, t('{0} report|{0} reports', event.count))),
      write(event, items.filter((item) => item.connector === event.connector)))),
    next && h('p', 'more', h('a', { class: 'button', href: `api/digests/${digest}${queryString({ q })}`, target: '_blank' }, t('Open the whole digest'))),
  ];
}

/** @param {string} q @param {string} sort */
function documentMode(q, sort) {
  return chapters(q, sort, 'digest.txt', (_, items) => items.map((item) => h('p', { class: 'prose', lang: item.language },
    item.abstract ?? item.title, ' ',
    h('a', { class: 'citation', href: itemLink(item), 'data-stop': true }, [item.source, formatDay(item.date)].filter(Boolean).join(', ')))));
}

/** @param {string} q @param {string} sort */
function combinedMode(q, sort) {
  return chapters(q, sort, 'digest.html', ({ picture }, items) => [
    picture && h('img', { src: partUrl(picture, 'thumbnail.jpg'), alt: '', loading: 'lazy' }),
    items.map(card),
  ]);
}

/** @param {string} q @param {string} sort @param {boolean} hasWords */
function listMode(q, sort, hasWords) {
  /** @param {Item[]} items */
  const onFirstPage = (items) => q && note('habits/searches', items.filter(({ type }) => type === 'image').map(({ id }) => id));
  return itemList({ q, sort, snippets: hasWords }, { onFirstPage });
}

/** @param {string} q */
function tools(q) {
  const keep = async () => {
    await send('PUT', 'keywords', { q });
    syncFavourites();
    toast(t('Saved among your favourites.'));
  };
  return [
    q && button([icon('bookmark'), t('Save')], keep),
    q && button([icon('bell'), t('Subscribe')], () => editSubscription({ name: q.replaceAll('/', ' ').slice(0, 60), query: q })),
    q && h('a', { class: 'button', href: link('compare', { q1: q }) }, icon('lines'), t('Compare')),
    exportButton({ q }, q),
    q && mayEdit() && h('a', { class: 'button', href: link('correct', { q }) }, icon('pencil'), t('Correct all')),
  ];
}

function syntax() {
  const examples = {
    '"interest rate"': t('a phrase'), 'flood OR storm': t('either word'), '-rain': t('without a word'), 'econom*': t('a word’s beginning'),
    'date:2024-01..2024-03': t('Date'), 'place:China': t('Places'), 'person:"Li Wei"': t('People'), 'stars:4..': t('Stars'), 'type:video': t('Type'),
  };
  return h('dl', 'syntax', Object.entries(examples).map(([example, meaning]) => [h('dt', {}, h('code', {}, example)), h('dd', {}, meaning)]));
}

/** @param {Record<string, string>} query @returns {Promise<Page>} */
async function resultsPage(query) {
  const { q = '', mode = 'list' } = query;
  const parts = await queryParts(q);
  const hasWords = parts.some(({ field }) => !field);
  const sort = query.sort ?? (hasWords ? 'rank' : 'date');
  const title = q || t('Search');
  /** @param {Fields} change */
  const to = (change) => link('search', { ...query, ...change });
  const results = h('div', { class: 'results', tabindex: -1 });
  const loading = mode === 'briefing' ? briefing({ q }) : (mode === 'document' ? documentMode : mode === 'combined' ? combinedMode : listMode)(q, sort, hasWords);
  /** @type {[Facets, unknown]} */
  const [facets] = await Promise.all([get('facets', { q, limit: FACET_ROWS + 1 }), loading.then((content) => fill(results, content))]);
  const chips = filterChips(parts, (wider) => to({ q: wider }));
  if (!facets.total) {
    return { title, content: [heading(title, null, q && tools(q).slice(0, 2)), chips, emptyState('search', t('Nothing found'), t('Try fewer words, or subscribe to hear when something comes.'), syntax())] };
  }
  const { places, under } = await placesFor(q, parts, facets.place);
  facets.place = places;

  const modes = Object.entries({ list: t('List'), document: t('Document'), combined: t('Combined'), briefing: t('Briefing') });
  const orders = { rank: t('Best match'), date: t('Newest first'), oldest: t('Oldest first') };
  return {
    title,
    isKept: true,
    content: [
      heading(t('{0} item|{0} items', facets.total), null, tools(q)),
      chips,
      topicLinks(parts),
      h('div', 'with-facets',
        facetPanel(facets, { q, under }, (narrower) => to({ q: narrower }), results),
        h('div', 'found',
          facets.date.length > 1 && histogram(facets.date, (key) => to({ q: facets.date.find((period) => period.key === key)?.query })),
          h('div', 'toolbar',
            tabs('switch', t('Mode'), modes.map(([key, name]) => ({ name, href: to({ mode: key }), isCurrent: key === mode }))),
            mode !== 'briefing' && chooser(t('Order'), orders, sort, (chosen) => location.assign(to({ sort: chosen })))),
          results)),
    ],
  };
}

/** @param {Address} address @returns {Promise<Page>} */
export async function searchPage({ query }) {
  try {
    return await resultsPage(query);
  } catch (error) {
    if (!(error instanceof ApiError) || error.status !== 400) throw error;
    return { title: query.q || t('Search'), content: deadEnd('alert', t('The query cannot be read'), error.message, syntax()) };
  }
}
