// A report is a chart and its table. A bar of a year or month opens the next finer period, and any
// other bar its items.
import { ApiError, get, session } from '../api.js';
import { h, link, queryString } from '../dom.js';
import { bars, histogram, periodName, toneChart } from '../parts/charts.js';
import { chooser, emptyState, heading, labelled, table, tabs } from '../parts/controls.js';
import { filterChips, queryParts } from '../parts/filters.js';
import { icon } from '../parts/icons.js';
import { topicOfRow } from '../parts/topics.js';
import { categoryName, explain, formatNumber, label, labelOf, languageName, t } from '../words.js';

const PERIODS = ['year', 'month', 'week', 'day'];
const ROWS = 30;
const ALL = 0;

/** @type {Record<string, string>} */
const FINER = { year: 'month', month: 'day' };

/** @param {string} column @param {string | number | null} value */
function cellText(column, value) {
  if (value === null) return PERIODS.includes(column) ? t('Undated') : '–';
  if ([...PERIODS, 'from', 'to'].includes(column)) return periodName(String(value));
  if (typeof value === 'number') return formatNumber(value);
  if (column === 'language') return languageName(value);
  return ['category', 'subcategory', 'type', 'dimension'].includes(column) ? categoryName(value) : value.replace(/ \[[\da-f]{8}\]$/, '');
}

/** @param {Figures} report @param {(row: Record<string, any>) => string} drill */
function chart({ rows, dimensions, charted, series }, drill) {
  const periods = series ? rows.filter((row) => /^\d{4}/.test(row[dimensions[0]])) : [];
  if (charted === 'tone' && periods.length) return toneChart(periods.map((row) => /** @type {any} */ ({ ...row, key: row[dimensions[0]], href: drill(row) })));
  const drawn = rows.filter((row) => row.query !== null && row[charted] !== null);
  if (series && drawn.every((row) => row[charted] >= 0)) {
    const byKey = new Map(drawn.filter((row) => /^\d{4}/.test(row[dimensions[0]])).map((row) => [String(row[dimensions[0]]), row]));
    return histogram([...byKey].map(([key, row]) => ({ key, count: row[charted] })), (key) => drill(byKey.get(key) ?? {}), 'tall');
  }
  return bars(drawn.map((row) => ({ name: dimensions.map((name) => cellText(name, row[name])).join(' · '), count: row[charted], href: drill(row), page: row[dimensions[0]] !== null ? topicOfRow(row.query) : null })));
}

/** @param {string} column */
function columnName(column) {
  const dimension = session.schema.dimensions.find(({ name }) => name === column);
  return dimension ? labelOf(dimension) : label(column);
}

/** @param {Figures} report */
function figures({ rows, columns, dimensions }) {
  return table(columns.map(columnName), rows.map((row) => columns.map((column, index) => (index === Math.max(dimensions.length - 1, 0) && row.query !== null
    ? h('a', { href: link('search', { q: row.query }) }, cellText(column, row[column]))
    : cellText(column, row[column])))));
}

/**
 * Periods come whole. Of anything else one more is asked for than is shown, to tell whether there are more.
 * @param {string} kind @param {{q: string, by: string}} asked @param {number} limit @returns {Promise<Figures & {isCut: boolean}>}
 */
async function load(kind, asked, limit) {
  const ask = (/** @type {number} */ most) => get(`reports/${encodeURIComponent(kind)}`, { ...asked, limit: most });
  const some = PERIODS.includes(asked.by) ? null : await ask(limit + 1);
  // Only a report with no limit has the row of the items with no value.
  return some && !some.series && some.rows.length > limit ? { ...some, rows: some.rows.slice(0, limit), isCut: true } : ask(ALL);
}

/** @param {Address} address @returns {Promise<Page>} */
export async function reportsPage({ query }) {
  const { kind = 'counts', q = '', by = kind === 'counts' ? 'year' : '' } = query;
  const kinds = { counts: t('Counts'), rising: t('Rising'), share: t('Share of voice'), first: t('First to publish'), tone: t('Tone'), gaps: t('Gaps in coverage') };
  /** @param {Fields} change */
  const to = (change) => link('reports', { kind, q, by, ...change });
  const limit = Number(query.limit) || ROWS;
  const parts = await queryParts(q).catch(() => []);
  /** @type {Figures & {isCut: boolean} | ApiError} */
  const report = await load(kind, { q, by }, limit).catch((error) => (error.status === 400 ? error : Promise.reject(error)));

  const box = h('input', { type: 'search', value: q, placeholder: t('Every item'), onchange: () => location.assign(to({ q: box.value })) });
  /** @param {string} format */
  const download = (format) => h('a', { class: 'button', href: `api/reports/${encodeURIComponent(kind)}${queryString({ q, by, format, limit: format === 'svg' && 'isCut' in report && report.isCut ? limit : ALL })}`, download: true }, icon('download'), format.toUpperCase());
  /** @param {Record<string, any>} row */
  const drill = (row) => (kind === 'counts' && FINER[by] ? to({ q: row.query, by: FINER[by] }) : link('search', { q: row.query }));

  const body = () => {
    if (report instanceof ApiError) return emptyState('alert', t('That did not work'), report.message);
    if (!report.rows.length) return emptyState('chart', t('Nothing to count'), explain(report.note) || t('Try a wider query.'));
    return [
      report.note && h('p', 'notice', explain(report.note)),
      report.isCut && h('p', 'notice', t('The first {0} are shown; CSV and XLSX have them all.', limit), ' ', h('a', { href: to({ limit: limit * 10 }) }, t('Show more'))),
      h('div', report.series ? '' : 'side-by-side', h('section', 'section', h('h2', 'rubric', label(report.charted)), chart(report, drill)), h('section', 'section', figures(report))),
    ];
  };
  return {
    title: t('Reports'),
    isKept: true,
    content: [
      heading(t('Reports'), t('Press a bar to drill down, or a row to see its items.'), ['csv', 'xlsx', 'svg'].map(download)),
      tabs('tabs', t('Reports'), Object.entries(kinds).map(([key, name]) => ({ name, href: to({ kind: key, by: '' }), isCurrent: key === kind }))),
      h('div', 'report-controls',
        labelled(t('By'), chooser(t('By'), { ...(by ? {} : { '': t('Default') }), ...Object.fromEntries(session.schema.dimensions.map((row) => [row.name, labelOf(row)])) }, by, (chosen) => location.assign(to({ by: chosen })))),
        labelled(t('Query'), box)),
      filterChips(parts, (wider) => to({ q: wider })),
      body(),
    ],
  };
}
