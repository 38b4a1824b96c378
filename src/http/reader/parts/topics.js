// A topic is a story, or a name in one of the facets that are lists of names. Each has a page.
import { h, link, term } from '../dom.js';
import { nameFields } from '../fields.js';
import { t } from '../words.js';
import { icon } from './icons.js';

/** Null for a facet whose values have no page. @param {string} kind a facet or its noun @param {string} name or a story's id */
export function topicLink(kind, name) {
  if (kind === 'story') return link(`story/${name}`);
  const field = nameFields().find((each) => each.facet === kind || each.name === `${kind}s`);
  return field ? link(`topics/${field.facet}`, { name }) : null;
}

/** The page of what a report's row is about. Its query begins with the term for that. @param {string} query */
export function topicOfRow(query) {
  const [, kind, quoted, plain] = query.match(/^([a-z]+):(?:"\/?([^"]*)"|(\S+))/) ?? [];
  return topicLink(kind, quoted ?? plain);
}

/** A slash in front keeps the country Georgia apart from the state. @param {import('../fields.js').Facet} field @param {string} name */
export const nameQuery = ({ facet, levels }, name) => term(facet, levels ? `/${name}` : name);

/** Links to the pages of the topics that a query asks for. @param {import('./filters.js').Part[]} parts */
export function topicLinks(parts) {
  const links = parts.flatMap(({ text, field, value, names }) => {
    const [, story] = text.match(/^story:"?([\da-f]{8})"?$/) ?? [];
    const href = story ? topicLink('story', story) : field && topicLink(field.facet, value);
    return href ? h('a', { href }, icon('about'), story ? t('About this story') : t('About {0}', names[names.length - 1])) : [];
  });
  return links.length > 0 && h('p', 'topic-links', links);
}
