// Queries side by side: a chart of one measure over time, and each query's totals.
import { ApiError, get } from '../api.js';
import { h, link } from '../dom.js';
import { TONES, formatTone, lineChart, periodName } from '../parts/charts.js';
import { button, chooser, emptyState, field, form, heading, section, table, tabs } from '../parts/controls.js';
import { fileStem, saveFile } from '../parts/downloads.js';
import { icon } from '../parts/icons.js';
import { go } from '../router.js';
import { formatNumber, label, t } from '../words.js';

// As many as there are colours that can be told apart.
const MOST_QUERIES = 8;
const MOST_PERIODS = 1000;
const PERIODS = ['year', 'month', 'week', 'day'];
const KEYS = Array.from({ length: MOST_QUERIES }, (_, index) => `q${index + 1}`);

/** @typedef {import('../parts/charts.js').Toned & Record<string, any>} Row */

/** @param {number | null} share */
const percent = (share) => (share === null ? '–' : `${formatNumber(share)}%`);

/** @returns {Record<string, {name: string, format: (value: number) => string}>} */
const measures = () => ({
  items: { name: t('Items'), format: formatNumber },
  share_of_voice: { name: t('Share of voice'), format: percent },
  share_of_news: { name: t('Share of all news'), format: percent },
  tone: { name: t('Tone'), format: formatTone },
});

/** @param {string[]} queries @param {Record<string, string>} query */
function queryForm(queries, query) {
  const boxes = h('div', 'queries');
  const add = () => {
    const number = boxes.children.length;
    const box = boxes.appendChild(field(t('Query {0}', number + 1), KEYS[number], { value: queries[number], type: 'search', required: !number, autofocus: number === queries.length && number < 2 }));
    box.classList.add(`series-${number}`);
    more.hidden = number + 1 === MOST_QUERIES;
    return box;
  };
  const more = button([icon('plus'), t('Add a query')], () => add().focus());
  while (boxes.children.length < Math.max(queries.length, 2)) add();
  const element = form([boxes, field(t('Within'), 'within', { value: query.within, type: 'search', placeholder: 'date:2024 lang:en' }, t('This narrows them all, and says what counts as all news.'))],
    t('Compare'), (values) => go(link('compare', { ...values, measure: query.measure })));
  element.querySelector('.actions')?.prepend(more);
  return element;
}

/** @param {Row} row @param {number} count @param {string} [term] */
const counted = (row, count, term = '') => (count ? h('a', { href: link('search', { q: `${term} ${row.query}`.trim() }) }, formatNumber(count)) : '0');

/** @param {Row[]} rows */
const sum = (rows) => rows.reduce((all, { items }) => all + items, 0);

/** @param {Row[]} totals */
function totalsTable(totals) {
  return table([t('Query'), t('Items'), t('Share of voice'), t('Share of all news'), ...TONES.map(label), t('Tone')], totals.map((row, number) => [
    h('span', `swatched series-${number}`, row.topic), counted(row, row.items), percent(row.share_of_voice), percent(row.share_of_news),
    ...TONES.map((tone) => counted(row, row[tone], `tone:${tone}`)), formatTone(row.tone),
  ]));
}

/** @param {Row[]} rows in each period, one for each query in turn @param {Row[]} totals @param {string} by @param {string} measure */
function overTime(rows, totals, by, measure) {
  const keys = [...new Set(rows.map((row) => row[by]))];
  const { format } = measures()[measure];
  const series = totals.map(({ topic }, number) => ({
    name: topic,
    points: rows.filter((_, index) => index % totals.length === number).map((row) => ({ value: row[measure], href: row.items ? link('search', { q: row.query }) : null })),
  }));
  const figures = h('details', 'by-period', h('summary', {}, t('The figures')));
  figures.addEventListener('toggle', () => figures.append(table([label(by), ...series.map(({ name }) => name)], keys.map((key, index) => [periodName(key), ...series.map(({ points }) => {
    const { value, href } = points[index];
    return value === null ? '–' : href ? h('a', { href }, format(value)) : format(value);
  })]).reverse())), { once: true });
  return [
    keys.length >= MOST_PERIODS && h('p', 'notice', t('Only the latest periods fit. Narrow the dates under “Within”, or choose longer periods.')),
    lineChart(keys, series, format),
    figures,
  ];
}

/** The finest that gives a readable number of periods. @param {string[]} queries @param {string} within */
async function fittingPeriod(queries, within) {
  /** @type {Figures} */
  const { rows } = await get('reports/compare', { q: queries, within, by: 'month' });
  const months = rows.filter(({ month }) => /^\d/.test(month)).length / queries.length;
  return months > 144 ? 'year' : months > 12 ? 'month' : months > 2 ? 'week' : 'day';
}

/** @param {string[]} queries @param {Record<string, string>} query */
async function comparison(queries, query) {
  const { within } = query;
  const measure = Object.hasOwn(measures(), query.measure) ? query.measure : 'items';
  const by = PERIODS.includes(query.by) ? query.by : await fittingPeriod(queries, within);
  const asked = { q: queries, within, by };
  /** @type {Row[]} */
  const rows = (await get('reports/compare', { ...asked, rollup: true, limit: MOST_PERIODS })).rows;
  const totals = rows.filter(({ rollup }) => rollup);
  if (!totals.some(({ items }) => items)) return emptyState('chart', t('Nothing to count'), t('Try a wider query.'));

  const dated = rows.filter((row) => /^\d/.test(row[by] ?? ''));
  /** @param {Fields} change */
  const to = (change) => link('compare', { ...query, by, ...change });
  /** @param {string} format @param {string} name */
  const download = (format, name) => button([icon('download'), name], () => saveFile('reports/compare', { ...asked, format }, `${fileStem(queries.join(' '))}.${format}`));
  return [
    dated.length > 0 && section(t('Over time'),
      h('div', 'toolbar',
        chooser(t('Measure'), Object.fromEntries(Object.entries(measures()).map(([key, { name }]) => [key, name])), measure, (chosen) => location.assign(to({ measure: chosen }))),
        tabs('switch', t('Period'), PERIODS.map((each) => ({ name: label(each), href: to({ by: each }), isCurrent: each === by })))),
      overTime(dated, totals, by, measure)),
    section(t('In all'), totalsTable(totals),
      h('p', 'quiet', t('Share of voice is a query’s part of all the queries’ items. Tone runs from −100 to 100, and means little for a few items.'),
        sum(totals) > sum(dated) && [' ', t('The totals include items that the chart cannot show, such as undated ones.')]),
      h('div', 'actions', download('xlsx', 'Excel'), download('csv', 'CSV'), download('svg', 'SVG'))),
  ];
}

/** @param {Address} address @returns {Promise<Page>} */
export async function comparePage({ query }) {
  const queries = KEYS.map((key) => query[key]?.trim()).filter(Boolean);
  const found = queries.length > 0 && await comparison(queries, query).catch((error) => (error instanceof ApiError && error.status === 400
    ? emptyState('alert', t('The query cannot be read'), error.message) : Promise.reject(error)));
  return {
    title: t('Compare'),
    isKept: true,
    content: h('div', 'compare', heading(t('Compare'), t('Any searches side by side: firms, people, countries or words.')), queryForm(queries, query), found),
  };
}
