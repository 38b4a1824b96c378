// The page of a person, organisation, place or story. All are made from one query, which a year or
// month of the chart narrows.
import { ApiError, get, mayEdit, send } from '../api.js';
import { h, link } from '../dom.js';
import { facetFields, nameFields } from '../fields.js';
import { eventTimeline, spans } from '../parts/briefing.js';
import { card } from '../parts/cards.js';
import { TONES, bars, formatTone, toneChart } from '../parts/charts.js';
import { button, chooser, field, heading, section, tabs } from '../parts/controls.js';
import { announce, ask } from '../parts/dialogs.js';
import { exportButton } from '../parts/downloads.js';
import { queryParts, tagName } from '../parts/filters.js';
import { icon } from '../parts/icons.js';
import { nameQuery, topicLink } from '../parts/topics.js';
import { formatDay, formatNumber, formatSpan, label, labelOf, t } from '../words.js';
import { editSubscription } from './subscriptions.js';

const PERIODS = ['year', 'month', 'week', 'day'];
const MOST_PERIODS = 1000;
const FACET_ROWS = 7;
const LATEST = 3;

/** @typedef {import('../parts/charts.js').Toned & Record<string, any>} ToneRow */

/**
 * @typedef {object} Topic
 * @property {string} q
 * @property {string} name
 * @property {Child} kicker
 * @property {(change: Fields) => string} to this page, changed
 * @property {import('../fields.js').Facet} [field] of a name
 * @property {string} [key] of a name
 * @property {Tag[]} [below] the places in a place
 * @property {Child} [actions]
 */

/** @param {string} q */
const search = (q) => link('search', { q });

/** @param {ToneRow} total @param {Topic} topic */
function figures(total, topic) {
  /** @param {string} name @param {Child} value @param {string} [kind] */
  const figure = (name, value, kind = '') => h('div', kind, h('dt', {}, name), h('dd', {}, value));
  /** @param {number} count @param {string} q */
  const counted = (count, q) => (count ? h('a', { href: search(q) }, formatNumber(count)) : '0');
  return h('dl', 'totals',
    figure(t('Items'), counted(total.items, total.query)),
    TONES.map((tone) => figure(label(tone), counted(total[tone], `${total.query} tone:${tone}`), tone)),
    figure(topic.field && !topic.field.levels ? t('Tone towards the name') : t('Mean tone'), formatTone(total.tone)));
}

/**
 * @param {ToneRow[]} rows @param {string} by @param {string[]} offered @param {Topic} topic @param {number} undated
 * @param {boolean} isRecent then the first bar is only a part of its month, and cannot stand for the month's page
 */
function coverage(rows, by, offered, { q, to }, undated, isRecent) {
  const periods = rows.filter((row) => /^\d/.test(row[by] ?? ''))
    .map((row) => ({ ...row, key: row[by], href: ['year', 'month'].includes(by) && !isRecent ? to({ date: row[by], by: null }) : search(row.query) }));
  if (!periods.length) return null;
  return section(t('Coverage and tone'),
    h('div', 'toolbar', tabs('switch', t('Period'), offered.map((each) => ({ name: label(each), href: to({ by: each }), isCurrent: each === by }))),
      undated > 0 && h('a', { class: 'quiet', href: search(`${q} date:undated`) }, t('{0} undated item is not in the chart|{0} undated items are not in the chart', undated))),
    periods.length >= MOST_PERIODS && h('p', 'notice', t('Only the latest periods fit. Press a year to see it by week or day.')),
    toneChart(periods));
}

/** Who and what else the same items name. @param {Facets} facets @param {Topic} topic @param {string} q */
function company(facets, topic, q) {
  const fields = [...nameFields(), ...facetFields().filter(({ facet }) => facet === 'source')];
  return fields.map((each) => {
    const { facet } = each;
    const isOwn = each === topic.field;
    const tags = (isOwn && topic.below) || facets[facet].filter(({ key }) => !isOwn || key !== topic.key);
    return tags.length > 0 && section(labelOf(each),
      bars(tags.slice(0, FACET_ROWS).map((tag) => ({ name: tagName(facet, tag), count: tag.count, href: search(tag.query), page: topicLink(facet, tag.key) }))),
      tags.length > FACET_ROWS && h('p', 'all', h('a', { href: facet === 'source' ? link('reports', { q, by: facet }) : link(`topics/${facet}`, { q, under: isOwn && topic.below && topic.key }) }, t('See all'))));
  });
}

/** @param {string} q */
async function stories(q) {
  /** @type {Figures} */
  const { rows } = await get('reports/counts', { q, by: 'story', limit: FACET_ROWS + 2 });
  const found = storyRows(rows);
  return found.length > 0 && section(t('Stories'),
    bars(found.slice(0, FACET_ROWS).map(({ id, name, count, query }) => ({ name, count, href: search(query), page: topicLink('story', id) }))),
    found.length > FACET_ROWS && h('p', 'all', h('a', { href: link('topics/story', { q }) }, t('See all'))));
}

/** A report calls a story "NAME [ID]". @param {Figures['rows']} rows */
export function storyRows(rows) {
  return rows.flatMap(({ story, items, query }) => {
    const [, name, id] = story?.match(/^(.*) \[([\da-f]{8})\]$/s) ?? [];
    return id ? { id, name, count: items, query } : [];
  });
}

/** @param {string} q @param {string | undefined} date */
const narrowed = (q, date) => (date && /^(\d{4}(-\d\d)?|\d[dmy])$/.test(date) ? `${q} date:${date}` : q);

/** @param {Topic} topic @param {Facets} facets @param {Record<string, string>} query @returns {Promise<Page>} */
async function topicPage(topic, facets, query) {
  const q = narrowed(topic.q, query.date);
  const date = q === topic.q ? '' : query.date;
  const isRecent = Object.hasOwn(spans(), date);
  const offered = PERIODS.slice(date === '1y' || date.length === 4 ? 1 : date ? 2 : 0);
  const fitting = date && offered[0] === 'week' ? 'day' : { 4: 'year', 7: 'month' }[facets.date[0]?.key.length] ?? 'day';
  const by = [query.by, fitting, offered[0]].find((each) => offered.includes(each)) ?? 'day';
  const [tones, undated, timeline, latest, inStories] = await Promise.all([
    get('reports/tone', { q, by, rollup: true, limit: MOST_PERIODS }),
    get('count', { q: `${q} date:undated` }),
    eventTimeline(q, Boolean(topic.field)),
    get('items', { q, sort: 'date', limit: LATEST }),
    topic.field && stories(q),
  ]);
  const total = tones.rows.find((/** @type {ToneRow} */ { rollup }) => rollup);
  const wider = date.length > 4 && date.slice(0, 4);
  return {
    title: topic.name,
    isKept: true,
    content: h('div', 'topic',
      h('p', 'kicker', topic.kicker),
      heading(topic.name, null, [
        button([icon('bell'), t('Subscribe')], () => editSubscription({ name: topic.name.replaceAll('/', ' ').slice(0, 60), query: topic.q })),
        h('a', { class: 'button', href: link('compare', { q1: topic.q, within: date && `date:${date}` }) }, icon('lines'), t('Compare')),
        exportButton({ q }, `${topic.name} ${date}`),
        topic.actions,
      ]),
      h('div', 'toolbar', total ? figures(total, topic) : h('p', 'quiet', t('Nothing found')), date && !isRecent
        ? h('a', { class: 'chip', href: topic.to({ date: wider, by: null }), title: t('Remove') }, t('{0}: {1}', t('Date'), formatDay(date)), icon('cross'))
        : chooser(t('Date'), spans(), date || 'any', (span) => location.assign(topic.to({ date: span !== 'any' && span, by: null })))),
      total && coverage(tones.rows, by, offered, topic, undated.count, isRecent),
      total && h('div', 'with-aside',
        h('div', {},
          total.items > LATEST && section(t('Latest'), latest.items.map(card), h('p', 'all', h('a', { href: search(q) }, t('All {0} items', total.items)))),
          section(t('Timeline'), timeline)),
        h('aside', {}, inStories, company(facets, topic, q)))),
  };
}

/** @param {import('../fields.js').Facet} kind @param {string} name in any known spelling @param {Record<string, string>} query */
export async function namePage(kind, name, query) {
  const { facet, levels } = kind;
  const [{ value: key, names }] = await queryParts(nameQuery(kind, name));
  const q = nameQuery(kind, key);
  const asked = { q: narrowed(q, query.date), limit: FACET_ROWS + 2 };
  /** @type {[Facets, {values: Tag[]} | false]} */
  const [facets, inside] = await Promise.all([get('facets', asked), levels && get(`facets/${facet}`, { ...asked, under: key })]);
  if (!facets.total && !query.date) throw new ApiError(404, '');
  return topicPage({
    q,
    key,
    field: kind,
    name: names[names.length - 1],
    below: inside ? inside.values : undefined,
    kicker: [h('a', { href: link(`topics/${facet}`) }, labelOf(kind)),
      names.slice(0, -1).map((level, index) => ['›', h('a', { href: topicLink(facet, key.split('/').slice(0, index + 1).join('/')) }, level)])],
    to: (change) => link(`topics/${facet}`, { ...query, ...change }),
  }, facets, query);
}

/** @param {RunningStory} story */
function renameStory(story) {
  ask(t('Rename'), field(t('Name'), 'name', { value: story.name }, t('Leave it empty to use the leading headline.')), t('Save'), async (values) => {
    await send('PATCH', `running-stories/${story.story}`, values);
    await announce(t('Saved.'));
  });
}

/** @param {Address} address @returns {Promise<Page>} */
export async function storyPage({ parts, query }) {
  /** @type {RunningStory} */
  const story = await get(`running-stories/${encodeURIComponent(parts[1])}`);
  const q = `story:${story.story}`;
  return topicPage({
    q,
    name: story.name,
    kicker: [h('a', { href: link('topics/story') }, t('Stories')), h('span', 'quiet', formatSpan(story))],
    to: (change) => link(`story/${story.story}`, { ...query, ...change }),
    actions: mayEdit() && button(t('Rename'), () => renameStory(story)),
  }, await get('facets', { q: narrowed(q, query.date), limit: FACET_ROWS + 2 }), query);
}
