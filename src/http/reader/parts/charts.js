// Charts made of links, so that each bar leads to its items. A chart over time is one stop for Tab,
// the arrow keys move within it, and it has a list of its periods for where bars are too thin to press.
import { fill, h, svg } from '../dom.js';
import { formatDay, formatNumber, t } from '../words.js';
import { chooser } from './controls.js';
import { icon } from './icons.js';

const MAX_COLUMNS = 400;
const WIDE_COLUMNS = 100;
const FEW_FOR_A_MEAN = 5;
const MOST_TICKS = 6;
const MOST_DOTS = 60;

export const TONES = /** @type {const} */ (['negative', 'neutral', 'positive']);

/** @typedef {{key: string, count: number}} Period */
/** @typedef {{items: number, negative: number, neutral: number, positive: number, tone: number | null, query: string}} Toned */
/** @typedef {{key: string, name: string, href: string, style: Record<string, number>, content?: Child}} Column */

/** The Monday of a week such as "2024-W10". Any other period is its own date. @param {string} key */
function firstDay(key) {
  const [, year, week] = key.match(/^(\d{4})-W(\d\d)$/) ?? [];
  if (!week) return key;
  // The first week is the one with 4 January.
  const monday = new Date(`${year}-01-04`);
  monday.setUTCDate(4 - (monday.getUTCDay() + 6) % 7 + 7 * (Number(week) - 1));
  return monday.toISOString().slice(0, 10);
}

/** @param {string} key "2024", "2024-03", "2024-W10" or "2024-03-02" */
export const periodName = (key) => (key.includes('W') ? t('Week of {0}', formatDay(firstDay(key))) : formatDay(key));

/** @param {number | null} tone */
export const formatTone = (tone) => (tone === null ? '–' : `${tone >= 0.5 ? '+' : tone <= -0.5 ? '−' : ''}${Math.round(Math.abs(tone))}`);

/** @param {string} key */
function nextPeriod(key) {
  const date = new Date(key);
  if (key.length > 7) date.setUTCDate(date.getUTCDate() + 1);
  else date.setUTCMonth(date.getUTCMonth() + (key.length > 4 ? 1 : 12));
  return date.toISOString().slice(0, key.length);
}

/** Periods with nothing keep their place on the axis. Weeks come from reports, which have them all. @param {Period[]} periods */
function withGaps(periods) {
  if (periods[0].key.includes('W')) return periods;
  const counts = new Map(periods.map(({ key, count }) => [key, count]));
  const all = [];
  for (let { key } = periods[0]; key <= periods[periods.length - 1].key; key = nextPeriod(key)) {
    if (all.push({ key, count: counts.get(key) ?? 0 }) > MAX_COLUMNS) return periods;
  }
  return all;
}

/** A narrow one shows only its ends and its middle. @param {string[]} keys @param {(index: number) => number} across in percent */
function axis(keys, across) {
  const last = keys.length - 1;
  const step = Math.ceil(last / MOST_TICKS);
  const indexes = [...keys.keys()].filter((index) => index === last || (index % step === 0 && last - index >= step * 0.7));
  const middle = indexes.length > 4 || indexes.length === 3 ? indexes[indexes.length >> 1] : 0;
  return h('div', { class: 'axis', 'aria-hidden': 'true' }, indexes.map((index) => {
    const name = formatDay(firstDay(keys[index]));
    const width = `${name.replace(/\p{Script=Han}/gu, '00').length}ch`;
    return h('span', { class: ![0, middle, last].includes(index) && 'minor', style: { '--at': `${across(index)}%`, '--width': width } }, name);
  }));
}

/** @param {HTMLElement[]} links @param {KeyboardEvent} event */
function moveAlong(links, event) {
  const at = links.findIndex((each) => each === event.target);
  const next = links[{ ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: links.length - 1 }[event.key] ?? -1];
  if (!next || event.altKey || event.metaKey) return;
  event.preventDefault();
  links[at].tabIndex = -1;
  next.tabIndex = 0;
  next.focus();
}

/** @param {string[]} keys every period @param {Column[]} columns those with items @param {string} kind @param {Record<string, string>} scales */
function columnChart(keys, columns, kind, scales) {
  const readout = h('p', { class: 'readout', 'aria-hidden': 'true' });
  const links = new Map(columns.map(({ key, name, href, style, content }, index) => {
    const tell = () => fill(readout, name);
    return [key, h('a', { href, style, 'aria-label': name, tabindex: index ? -1 : 0, onpointerenter: tell, onfocus: tell }, content)];
  }));
  const picker = chooser(t('Choose a period'), { '': t('Choose a period'), ...Object.fromEntries(columns.map(({ href, name }) => [href, name]).reverse()) }, '', (href) => {
    picker.value = '';
    location.assign(href);
  });
  return h('div', { class: `histogram ${kind} ${keys.length > WIDE_COLUMNS ? 'dense' : ''}`, style: { '--columns': keys.length } },
    readout,
    h('div', {
      class: 'columns', role: 'group', 'aria-label': t('Items over time. The arrow keys move between periods.'), ...scales,
      onkeydown: (/** @type {KeyboardEvent} */ event) => moveAlong([...links.values()], event), onpointerleave: () => fill(readout),
    }, keys.map((key) => links.get(key) ?? h('span'))),
    axis(keys, (index) => 100 * (index + 0.5) / keys.length),
    picker);
}

/** @param {Period[]} periods oldest first @param {(key: string) => string} target @param {string} [kind] */
export function histogram(periods, target, kind = '') {
  if (!periods.length) return null;
  const most = Math.max(...periods.map(({ count }) => count));
  const columns = periods.filter(({ count }) => count).map(({ key, count }) => (
    { key, name: t('{0}: {1}', periodName(key), count), href: target(key), style: { '--share': count / most } }));
  return columnChart(withGaps(periods).map(({ key }) => key), columns, kind, { 'data-most': formatNumber(most) });
}

/** Each period's items by their tone, and under them the mean. @param {(Toned & {key: string, href: string})[]} periods all, oldest first */
export function toneChart(periods) {
  const most = Math.max(...periods.map(({ items }) => items));
  const reach = Math.ceil(Math.max(...periods.map(({ tone }) => Math.abs(tone ?? 0)), 1) / 10) * 10;
  const columns = periods.filter(({ items }) => items).map((period) => ({
    ...period,
    name: t('{0}: {1}', periodName(period.key), `${t('{0} item|{0} items', period.items)} · ${t('Tone')} ${formatTone(period.tone)}`),
    style: { '--share': period.items / most, '--lean': Math.abs(period.tone ?? 0) / reach },
    content: [
      h('span', 'stack', TONES.map((tone) => h('span', { class: tone, style: { 'flex-grow': period[tone] } }))),
      h('span', `lean ${(period.tone ?? 0) < 0 ? 'negative' : 'positive'} ${period.items < FEW_FOR_A_MEAN ? 'unsure' : ''}`),
    ],
  }));
  return columnChart(periods.map(({ key }) => key), columns, 'toned', { 'data-most': t('{0} item|{0} items', most), 'data-reach': `${t('Mean tone')} ±${reach}` });
}

/** A round step that cuts `span` into at most five. @param {number} span */
function stepFor(span) {
  const power = 10 ** Math.floor(Math.log10(span / 5));
  return ([1, 2, 5].find((each) => span / (each * power) <= 5) ?? 10) * power;
}

/**
 * A line for each series, and the values of one period as links.
 * @param {string[]} keys
 * @param {{name: string, points: {value: number | null, href: string | null}[]}[]} series
 * @param {(value: number) => string} format
 */
export function lineChart(keys, series, format) {
  const values = series.flatMap(({ points }) => points.map(({ value }) => value ?? 0));
  const span = Math.max(0, ...values) - Math.min(0, ...values) || 1;
  const step = Math.max(stepFor(span), values.every(Number.isInteger) ? 1 : 0.01);
  const [low, high] = [Math.floor(Math.min(0, ...values) / step), Math.ceil(Math.max(step, ...values) / step)];
  const across = (/** @type {number} */ index) => (keys.length > 1 ? 100 * index / (keys.length - 1) : 50);
  const down = (/** @type {number} */ value) => 100 * (high - value / step) / (high - low);

  const lines = series.map(({ points }, number) => {
    const has = (/** @type {number} */ index) => typeof points[index]?.value === 'number';
    const places = points.map(({ value }, index) => `${across(index)} ${down(value ?? 0)}`);
    const isDotted = (/** @type {number} */ index) => has(index) && ((keys.length <= MOST_DOTS && points[index].href) || !(has(index - 1) || has(index + 1)));
    return svg('g', { class: `series-${number}` },
      svg('path', { d: places.map((place, index) => (has(index) ? `${has(index - 1) ? 'L' : 'M'}${place}` : '')).join('') }),
      svg('path', { class: 'dots', d: places.map((place, index) => (isDotted(index) ? `M${place}h0` : '')).join('') }));
  });
  const rules = Array.from({ length: high - low + 1 }, (_, index) => (low + index) * step)
    .map((value) => h('span', { class: value ? 'rule' : 'rule zero', style: { top: `${down(value)}%` } }, h('span', {}, format(value))));

  const cursor = h('span', 'cursor');
  const legend = h('ul', 'legend');
  /** @param {string} key */
  const choose = (key) => {
    const index = keys.indexOf(key);
    picker.value = key;
    cursor.style.left = `${across(index)}%`;
    fill(legend, series.map(({ name, points }, number) => {
      const { value, href } = points[index];
      const text = value === null ? '–' : format(value);
      return h('li', `series-${number}`, name, ' ', href ? h('a', { href, 'aria-label': t('{0}: {1}', name, text) }, text) : h('strong', {}, text));
    }));
  };
  const picker = chooser(t('Period'), {}, '', choose);
  fill(picker, keys.map((key) => h('option', { value: key }, periodName(key))));
  /** @param {PointerEvent} event */
  const point = ({ clientX }) => {
    const { left, width } = plot.getBoundingClientRect();
    choose(keys[Math.round(Math.min(Math.max((clientX - left) / width, 0), 1) * (keys.length - 1))]);
  };
  const plot = h('div', { class: 'plot', 'aria-hidden': 'true', onpointermove: point, onpointerdown: point },
    rules, cursor, svg('svg', { viewBox: '0 0 100 100', preserveAspectRatio: 'none' }, lines));
  choose(keys[keys.length - 1]);
  return h('div', 'lines', h('div', 'values', picker, legend), plot, axis(keys, across));
}

/** A row's `page` is that of the name itself. @param {{name: string, href: string, count: number, text?: string, page?: string | null}[]} rows */
export function bars(rows) {
  const most = Math.max(...rows.map(({ count }) => Math.abs(count)), Number.MIN_VALUE);
  return h('div', 'bars', rows.map(({ name, href, count, text, page }) => {
    const bar = h('a', { href, class: count < 0 && 'negative', title: name, style: { '--share': Math.abs(count) / most } },
      h('span', 'name', name), h('span', 'count', text ?? formatNumber(count)));
    const about = t('About {0}', name);
    return page ? h('div', {}, bar, h('a', { class: 'about', href: page, title: about, 'aria-label': about }, icon('about'))) : bar;
  }));
}
