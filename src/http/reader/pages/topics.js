// The people, organisations, places or stories with the most items, in all the archive or in a search.
import { ApiError, get } from '../api.js';
import { fill, h, link } from '../dom.js';
import { nameFields } from '../fields.js';
import { button, heading, tabs } from '../parts/controls.js';
import { icon } from '../parts/icons.js';
import { topicLink } from '../parts/topics.js';
import { labelOf, t } from '../words.js';
import { namePage, storyRows } from './topic.js';

const LOADED = 1000;
const SHOWN_AT_ONCE = 60;

/** @param {string} facet @param {Fields} asked @returns {Promise<{id: string, name: string, count: number, query: string}[]>} */
async function largest(facet, asked) {
  if (facet === 'story') return storyRows((await get('reports/counts', { ...asked, by: 'story', limit: LOADED })).rows);
  return (await get(`facets/${facet}`, { ...asked, limit: LOADED })).values.map((/** @type {Tag} */ tag) => ({ ...tag, id: tag.key }));
}

/** @param {Address} address @returns {Promise<Page>} */
export async function topicsPage({ parts, query }) {
  const kinds = [...nameFields().map((each) => [each.facet, labelOf(each)]), ['story', t('Stories')]];
  const facet = parts[1] || kinds[0][0];
  const kind = nameFields().find((each) => each.facet === facet);
  if (!kind && facet !== 'story') throw new ApiError(404, '');
  if (kind && query.name) return namePage(kind, query.name, query);

  const { q, under } = query;
  const topics = await largest(facet, { q, under });
  const shelf = h('div', 'shelf');
  const foot = h('p', 'more');
  const box = h('input', { type: 'search', placeholder: t('Find a name'), 'aria-label': t('Find a name'), oninput: () => show(SHOWN_AT_ONCE) });
  /** @param {number} most */
  const show = (most) => {
    const typed = box.value.trim();
    const found = topics.filter(({ id, name }) => `${id} ${name}`.toLowerCase().includes(typed.toLowerCase()));
    // Within a search, the count is that of the narrower search.
    fill(shelf, found.slice(0, most).map(({ id, name, count, query: narrower }) => h('a', { href: q ? link('search', { q: narrower }) : topicLink(facet, id), 'data-stop': true },
      h('strong', {}, name), h('span', 'quiet', t('{0} item|{0} items', count)))));
    fill(foot,
      found.length > most && button(t('Show more'), () => show(most * 3)),
      !found.length && h('span', 'quiet', t('Nothing found')),
      found.length <= most && !typed && topics.length >= LOADED - 1 && h('span', 'quiet', t('These have the most items. Type a name to find any other.')),
      typed && h('a', { class: 'button', href: link('search', { q: `${facet}:"${typed.replaceAll('"', ' ')}"` }) }, icon('search'), t('Search all names for “{0}”', typed)));
  };
  show(SHOWN_AT_ONCE);
  return {
    title: t('Topics'),
    isKept: true,
    content: [
      heading(t('Topics'), null, box),
      tabs('tabs', t('Topics'), kinds.map(([key, name]) => ({ name, href: link(`topics/${key}`, { q }), isCurrent: key === facet }))),
      q && h('div', 'chips', h('a', { class: 'chip', href: link(`topics/${facet}`), title: t('Remove') }, t('{0}: {1}', t('Query'), q), icon('cross'))),
      shelf, foot,
    ],
  };
}
