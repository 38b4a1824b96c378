// The conditions of a query, as chips. The server takes the query apart, since only it knows where
// an OR, a NOT or a quote ends.
import { get } from '../api.js';
import { h } from '../dom.js';
import { facetFields } from '../fields.js';
import { categoryName, formatDay, label, labelOf, languageName, t } from '../words.js';
import { icon } from './icons.js';

/** @typedef {{text: string, field?: import('../fields.js').Facet, value: string, names: string[]}} Part */

/** @param {string} facet @param {{key: string, name: string}} tag */
export function tagName(facet, { key, name }) {
  if (facet === 'category') return categoryName(key);
  if (facet === 'stars' && /^\d$/.test(key)) return '★'.repeat(Number(key));
  if (facet === 'date' && /^\d{4}(-\d\d){0,2}$/.test(key)) return formatDay(key);
  if (facet === 'lang') return languageName(key);
  return facet === 'type' ? label(key) : name;
}

/** What every hit meets. A part that wants one value of a facet has its `field`. @param {string} q @returns {Promise<Part[]>} */
export async function queryParts(q) {
  /** @type {{parts: string[], tags: ({key: string, names: string[]} | null)[]}} */
  const { parts, tags } = q ? await get('query', { q }) : { parts: [], tags: [] };
  return parts.map((text, index) => {
    const [, key, value = ''] = text.match(/^([a-z]+):"?\/?([^"]*)"?$/) ?? [];
    return { text, field: facetFields().find(({ facet }) => facet === key), value: tags[index]?.key ?? value, names: tags[index]?.names ?? value.split('/') };
  });
}

/** @param {Part[]} parts @param {(q: string) => string} target */
export function filterChips(parts, target) {
  const chips = parts.flatMap((part) => {
    const { field, value, names } = part;
    const rest = parts.filter((other) => other !== part).map(({ text }) => text).join(' ');
    return field ? h('a', { class: 'chip', href: target(rest), title: t('Remove') },
      t('{0}: {1}', labelOf(field), tagName(field.facet, { key: value, name: names.join(' › ') })), icon('cross')) : [];
  });
  return chips.length > 0 && h('div', 'chips', chips);
}
