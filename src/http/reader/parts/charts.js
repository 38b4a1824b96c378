// Charts made of links, so that each bar can be reached by keyboard and leads to its items.
import { h } from '../dom.js';
import { formatDay, formatNumber } from '../words.js';

const MAX_COLUMNS = 400;

/** @typedef {{key: string, count: number}} Period */

/** @param {string} key "2024", "2024-03" or "2024-03-02" */
function nextPeriod(key) {
  const date = new Date(key);
  if (key.length > 7) date.setUTCDate(date.getUTCDate() + 1);
  else date.setUTCMonth(date.getUTCMonth() + (key.length > 4 ? 1 : 12));
  return date.toISOString().slice(0, key.length);
}

/** Periods with nothing keep their place on the axis. @param {Period[]} periods */
function withGaps(periods) {
  const counts = new Map(periods.map(({ key, count }) => [key, count]));
  const all = [];
  for (let { key } = periods[0]; key <= periods[periods.length - 1].key; key = nextPeriod(key)) {
    if (all.push({ key, count: counts.get(key) ?? 0 }) > MAX_COLUMNS) return periods;
  }
  return all;
}

/** @param {Period[]} periods oldest first @param {(key: string) => string} target @param {string} [kind] */
export function histogram(periods, target, kind = '') {
  if (!periods.length) return null;
  const all = withGaps(periods);
  const most = Math.max(...periods.map(({ count }) => count));
  const columns = all.map(({ key, count }) => {
    const name = `${formatDay(key)}: ${formatNumber(count)}`;
    return count ? h('a', { href: target(key), title: name, 'aria-label': name, style: { '--share': count / most } }) : h('span');
  });
  const ticks = new Set([all[0], all[all.length >> 1], all[all.length - 1]]);
  return h('div', { class: `histogram ${kind}`, style: { '--columns': all.length } },
    h('div', { class: 'columns', 'data-most': formatNumber(most) }, columns),
    h('div', 'axis', [...ticks].map(({ key }) => h('span', {}, formatDay(key)))));
}

/** @param {{name: string, href: string, count: number, text?: string}[]} rows */
export function bars(rows) {
  const most = Math.max(...rows.map(({ count }) => Math.abs(count)), Number.MIN_VALUE);
  return h('div', 'bars', rows.map(({ name, href, count, text }) => h('a', { href, class: count < 0 && 'negative', style: { '--share': Math.abs(count) / most } },
    h('span', 'name', name), h('span', 'count', text ?? formatNumber(count)))));
}
