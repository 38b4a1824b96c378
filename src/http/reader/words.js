// The reader's language, and how it writes dates and numbers. Texts are keyed by their English.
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

/** A key of the API, such as a category or a role, as a word. @param {string} key */
export const label = (key) => t(key.charAt(0).toUpperCase() + key.slice(1).replaceAll('_', ' '));

/** In Chinese the role and the admin's page have different names. @param {string} role */
export const roleName = (role) => (role === 'admin' ? t('Administrator') : label(role));

/** A field's or dimension's name in the reader's language. @param {Labelled} row */
export const labelOf = (row) => (language === 'zh' ? row.label.zh : row.label.en);

/** @param {string} category "sports/tennis" */
export const categoryName = (category) => category.split('/').map(label).join(' › ');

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
export const formatMoment = (time) => new Date(time).toLocaleString(locale, { dateStyle: 'medium', timeStyle: 'short' });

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
