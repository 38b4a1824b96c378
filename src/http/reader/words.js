// The reader's language, and how it writes dates and numbers. Texts are keyed by their English.
import { messages } from './messages-zh.js';
import { chinese } from './words-zh.js';

export const language = localStorage.getItem('language') ?? (navigator.language.startsWith('zh') ? 'zh' : 'en');
const locale = language === 'zh' ? 'zh-CN' : navigator.languages.find((tag) => tag.startsWith('en')) ?? 'en';

/** @param {string} chosen */
export function setLanguage(chosen) {
  localStorage.setItem('language', chosen);
  location.reload();
}

/** @param {number} number */
export const formatNumber = (number) => number.toLocaleString(locale);

/** "{0} copy|{0} copies" chooses by the first value. @param {string} english @param {...(string | number)} values */
export function t(english, ...values) {
  const forms = values.length ? english.split('|') : [english];
  const text = language === 'zh' && Object.hasOwn(chinese, english) ? chinese[english] : forms[values[0] === 1 ? 0 : forms.length - 1];
  return text.replace(/\{(\d)\}/g, (whole, index) => {
    const value = values[index] ?? whole;
    return typeof value === 'number' ? formatNumber(value) : value;
  });
}

/** The server's messages as patterns, the most exact first. */
const patterns = language !== 'zh' ? [] : Object.keys(messages).sort((a, b) => b.length - a.length).map((english) => ({
  english, pattern: new RegExp(`^${english.replace(/[\\^$.*+?()[\]|]/g, '\\$&').replace(/\{\d\}|([{}])/g, (_, brace) => (brace ? `\\${brace}` : '(.*?)'))}$`),
}));

/**
 * An error, a reason or a note of the server's, in the reader's language. A message may hold another, or follow a file's name.
 * @param {string | null | undefined} text @returns {string}
 */
export function explain(text) {
  if (!text || language !== 'zh') return text ?? '';
  return text.split('\n').map((line) => {
    for (const { english, pattern } of patterns) {
      const values = line.match(pattern)?.slice(1);
      if (values) return messages[english].replace(/(“?)\{(\d)\}/g, (_, quote, index) => quote + (quote ? values[index] : explain(values[index])));
    }
    const [, before, after] = line.match(/^(.+?): (.+)$/) ?? [];
    return after ? `${explain(before)}：${explain(after)}` : line;
  }).join('\n');
}

/** A key of the API, such as a category or a role, as a word. @param {string} key */
export const label = (key) => t(key.charAt(0).toUpperCase() + key.slice(1).replaceAll('_', ' '));

/** In Chinese the role and the admin's page have different names. @param {string} role */
export const roleName = (role) => (role === 'admin' ? t('Administrator') : label(role));

/** A field's or dimension's name in the reader's language. @param {Labelled} row */
export const labelOf = (row) => (language === 'zh' ? row.label.zh : row.label.en);

const INITIALS = /^(us|usa|uk|eu|un|uae|ai|ev|it|pc|ipo|nba|wnba|nfl|ncaa|cba|mma|ufc|fifa|uefa|nato|nasa|fbi|cia|nsa|doj|epa|irs|gop|isis|opec|[b-df-hj-np-tv-xz]{2,5}|lgbtq?)$/;
const SMALL_WORDS = /^(a|an|and|at|for|in|of|on|or|the|to|vs)$/;

/** Categories are filed in small letters, so "us congress" needs its capitals back. @param {string} level */
function titleCase(level) {
  const capitalise = (/** @type {string} */ word) => word.charAt(0).toUpperCase() + word.slice(1);
  return level.replaceAll('_', ' ').replace(/[\p{L}'’]+/gu, (word, at) => (at > 0 && SMALL_WORDS.test(word) ? word : INITIALS.test(word) ? word.toUpperCase() : capitalise(word)));
}

/** @param {string} category "sports/tennis" */
export const categoryName = (category) => category.split('/').map((level) => t(titleCase(level))).join(' › ');

/** @param {string} code */
export function languageName(code) {
  try {
    return new Intl.DisplayNames(locale, { type: 'language' }).of(code) ?? code;
  } catch {
    return code;
  }
}

/** A year, month or day on the publisher's own calendar, never converted. @param {string | null} date */
export function formatDay(date) {
  if (!date || !/^\d{4}/.test(date)) return t('Undated');
  return new Date(date).toLocaleDateString(locale, {
    timeZone: 'UTC', year: 'numeric', month: date.length > 4 ? 'short' : undefined, day: date.length > 7 ? 'numeric' : undefined,
  });
}

/** The publisher's own clock, with its zone if that is known. @param {string} time */
function formatClock(time) {
  const [zone] = time.slice(16).match(/Z$|[+-]\d\d:\d\d$/) ?? [];
  return time.slice(11, 16) + (zone ? ` UTC${zone.replace(/Z|\+00:00|:00$/, '').replace(/^([+-])0/, '$1')}` : '');
}

/** @param {{date: string | null, time: string | null}} dated */
export const formatWhen = ({ date, time }) => formatDay(date) + (time ? ` ${formatClock(time)}` : '');

/** For sorting; the undated come first. @param {{date: string | null, time: string | null}} dated */
export const momentOf = ({ date, time }) => Date.parse(time ?? date ?? '') || Number.MIN_SAFE_INTEGER;

/** @param {{began: string | null, ended: string | null}} span */
export const formatSpan = ({ began, ended }) => (began === ended ? formatDay(began) : `${formatDay(began)} – ${formatDay(ended)}`);

/** Something that happened in the archive, on the reader's clock. @param {string} time */
export const formatMoment = (time) => new Date(time).toLocaleString(locale, {
  year: 'numeric', month: 'short', day: 'numeric', hour: '2-digit', minute: '2-digit', timeZoneName: 'short',
});

/** @param {number} seconds */
export function formatDuration(seconds) {
  const clock = new Date(Math.round(seconds) * 1000).toISOString().slice(11, 19);
  return clock.replace(/^0(0:0?)?/, '');
}

/** @param {number} bytes */
export function formatSize(bytes) {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), 4);
  return `${(bytes / 1024 ** power).toLocaleString(locale, { maximumFractionDigits: 1 })} ${['B', 'KB', 'MB', 'GB', 'TB'][power]}`;
}
