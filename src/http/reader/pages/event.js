import { get, mayEdit } from '../api.js';
import { h, link, queryString } from '../dom.js';
import { nameFields } from '../fields.js';
import { card, stars, tile } from '../parts/cards.js';
import { bars } from '../parts/charts.js';
import { button, heading, section } from '../parts/controls.js';
import { mergeEvent, renameEvent, splitEvent } from '../parts/corrections.js';
import { exportButton } from '../parts/downloads.js';
import { icon } from '../parts/icons.js';
import { topicLink } from '../parts/topics.js';
import { formatDay, formatSpan, formatWhen, labelOf, t } from '../words.js';
import { editSubscription } from './subscriptions.js';

/** @param {VersionedItem[]} items oldest first */
function timeline(items) {
  const days = [...new Set(items.map(({ date }) => date))];
  return h('ol', 'timeline', days.map((day) => h('li', {}, h('h3', 'day', formatDay(day)),
    items.filter(({ date }) => date === day).map(card))));
}

/** @param {VersionedItem} item */
function reprints(item) {
  const [first, ...later] = item.versions.filter(({ kind }) => kind !== 'revision');
  /** @param {Version} version */
  const carrier = (version) => [h('strong', {}, version.source ?? t('No source')), ' ', h('span', 'quiet', formatWhen(version))];
  return later.length > 0 && h('div', 'reprints',
    h('a', { href: link(`item/${item.id}`), lang: item.language }, item.title),
    h('p', {}, carrier(first)),
    h('ul', {}, later.map((version) => h('li', {}, carrier(version)))));
}

/** @param {Address} address @returns {Promise<Page>} */
export async function eventPage({ parts }) {
  /** @type {Timeline} */
  const event = await get(`events/${encodeURIComponent(parts[1])}`);
  const q = `connector:${event.connector}`;
  /** @type {Facets} */
  const facets = await get('facets', { q });
  const [{ story, story_name: storyName }] = event.items;
  const media = event.items.filter(({ type }) => type !== 'text');
  const reprinted = event.items.map(reprints).filter(Boolean);
  /** @param {string} title @param {string} facet */
  const breakdown = (title, facet) => facets[facet].length > 0 && section(title,
    bars(facets[facet].map(({ key, name, count, query }) => ({ name, count, href: link('search', { q: query }), page: topicLink(facet, key) }))));

  const summary = h('span', 'meta', stars(Math.max(...event.items.map((item) => item.stars))), h('span', {}, formatSpan(event)), h('span', {}, t('{0} report|{0} reports', event.count)),
    event.sources > 0 && h('span', {}, t('{0} source|{0} sources', event.sources)), h('span', {}, h('code', { title: t('Connector') }, event.connector)));
  return {
    title: event.name,
    isKept: true,
    content: [
      heading(event.name, summary, [
        button([icon('bell'), t('Subscribe')], () => editSubscription({ name: event.name.replaceAll('/', ' ').slice(0, 60), query: q })),
        h('a', { class: 'button', href: `api/digests/digest.html${queryString({ q })}`, target: '_blank' }, t('Digest')),
        exportButton({ q }, event.name),
        mayEdit() && [button(t('Rename'), () => renameEvent(event)), button(t('Merge'), () => mergeEvent(event)), event.count > 1 && button(t('Split'), () => splitEvent(event))],
      ]),
      story && h('p', 'topic-links', h('a', { href: topicLink('story', story) }, icon('about'), t('{0}: {1}', t('Story'), storyName ?? ''))),
      media.length > 0 && section(t('Pictures, sound and video'), h('div', 'tiles', media.map(tile))),
      h('div', 'with-aside',
        section(t('Timeline'), timeline(event.items),
          event.count > event.items.length && h('p', 'more', h('a', { class: 'button', href: link('search', { q }) }, t('Show more')))),
        h('aside', {}, reprinted.length > 0 && section(t('Who reprinted whom'), reprinted), breakdown(t('Sources'), 'source'), nameFields().map((field) => breakdown(labelOf(field), field.facet)))),
    ],
  };
}
