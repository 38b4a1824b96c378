// The events of a search or view, the weightiest first: as a briefing, or in time order as a timeline.
import { get } from '../api.js';
import { fill, h, link } from '../dom.js';
import { formatDay, formatSpan, t } from '../words.js';
import { card, itemLink, stars } from './cards.js';
import { button } from './controls.js';
import { topicLink } from './topics.js';

const EVENTS_AT_ONCE = 25;
const SOURCES_NAMED = 4;

/** Values of `date:` that reach back from today, and `any`. */
export const spans = () => ({ '1d': t('The last day'), '7d': t('The last week'), '1m': t('The last month'), '1y': t('The last year'), any: t('Any time') });

/** @param {BriefingEntry} entry */
function reportsLink({ event, count, query }) {
  if (event.count === 1) return null;
  if (count === event.count || !query) return h('a', { href: link(`event/${event.connector}`) }, t('{0} report|{0} reports', event.count));
  return h('a', { href: link('search', { q: query }) }, t('{0} of {1} reports', count, event.count));
}

/** @param {BriefingEntry} entry */
function sourceNames({ sources }) {
  const named = sources.slice(0, SOURCES_NAMED).join(' · ');
  return sources.length > SOURCES_NAMED ? t('{0} and {1} more', named, sources.length - SOURCES_NAMED) : named;
}

/** @param {BriefingEntry} entry */
function briefingEntry(entry) {
  const { lead, subscriptions } = entry;
  const element = card(lead);
  element.querySelector('.words')?.append(h('p', 'meta coverage',
    subscriptions.map((name) => h('span', 'badge', name)),
    reportsLink(entry),
    entry.began !== entry.ended && h('span', {}, formatSpan(entry)),
    entry.sources.length > 1 && h('span', {}, sourceNames(entry)),
    lead.story && h('a', { href: topicLink('story', lead.story), title: lead.story_name }, t('The whole story'))));
  return h('li', {}, element);
}

/** @param {BriefingEntry} entry */
function timelineEntry(entry) {
  const { lead } = entry;
  return h('article', 'moment',
    h('h4', { lang: lead.language }, h('a', { href: itemLink(lead), 'data-stop': true }, lead.title)),
    h('p', 'meta', lead.stars > 1 && stars(lead.stars), h('span', {}, formatSpan(entry)), reportsLink(entry), entry.sources.length > 0 && h('span', {}, sourceNames(entry))));
}

/**
 * Loads the weightiest events, says how many are left, and offers them.
 * @param {Fields} asked @param {(entries: BriefingEntry[]) => Child} draw
 */
async function weightiest(asked, draw) {
  /** @type {Map<string, BriefingEntry>} */
  const entries = new Map();
  const list = h('div');
  const extent = h('p', { class: 'quiet extent', role: 'status' });
  let skip = 0;
  const load = async () => {
    const page = await get('briefing', { ...asked, skip, limit: Math.min(Math.max(skip, EVENTS_AT_ONCE), 500) });
    skip += page.entries.length;
    for (const entry of page.entries) entries.set(entry.event.connector, entry);
    fill(list, draw([...entries.values()]));
    fill(extent, skip < page.events ? t('The weightiest {0} of {1} events', entries.size, page.events) : t('{0} event|{0} events', page.events));
    more.hidden = skip >= page.events;
  };
  const more = h('p', 'more', button(t('Show more events'), load));
  await load();
  return entries.size > 0 && [extent, list, more];
}

/** @param {Fields} asked a query or view */
export const briefing = (asked) => weightiest(asked, (entries) => [h('h2', 'unseen', t('Briefing')), h('ol', 'briefing', entries.map(briefingEntry))]);

/** @param {string} q @param {boolean} isNewestFirst */
export function eventTimeline(q, isNewestFirst) {
  return weightiest({ q }, (entries) => {
    const dated = entries.filter(({ began }) => began).sort((a, b) => String(a.began).localeCompare(String(b.began)));
    const ordered = [...(isNewestFirst ? dated.reverse() : dated), ...entries.filter(({ began }) => !began)];
    const years = new Set(dated.map(({ began }) => began?.slice(0, 4)));
    const periodOf = (/** @type {BriefingEntry} */ { began }) => began?.slice(0, years.size > 2 ? 4 : 7) ?? null;
    return h('ol', 'timeline', [...new Set(ordered.map(periodOf))].map((period) => h('li', {},
      h('h3', 'day', formatDay(period)), ordered.filter((entry) => periodOf(entry) === period).map(timelineEntry))));
  });
}
