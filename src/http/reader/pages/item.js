import { get, getText, mayEdit, note, partUrl } from '../api.js';
import { h, link, term } from '../dom.js';
import { nameFields, pathsOf } from '../fields.js';
import { card, favouriteButton, stars } from '../parts/cards.js';
import { button, section } from '../parts/controls.js';
import { correctedMark } from '../parts/corrected.js';
import { correctStory, trashStory, unmergeStory } from '../parts/corrections.js';
import { showDialog } from '../parts/dialogs.js';
import { icon } from '../parts/icons.js';
import { player } from '../parts/player.js';
import { relatedItems } from '../parts/related.js';
import { topicLink } from '../parts/topics.js';
import { categoryName, explain, formatWhen, label, labelOf, t } from '../words.js';

const RELATED = 5;
const WRAPPED_WIDTH = { min: 45, max: 100 };

/** Wire copy comes with its lines wrapped, and web copy with one paragraph a line. @param {string} text */
function paragraphs(text) {
  return text.split(/\n\s*\n/).flatMap((block) => {
    const lines = block.split('\n');
    const widths = lines.map((line) => line.length);
    const isWrapped = widths.every((width) => width <= WRAPPED_WIDTH.max) && !/\p{Script=Han}/u.test(block)
      && widths.filter((width) => width >= WRAPPED_WIDTH.min).length * 2 >= lines.length;
    return isWrapped ? block.split(/\n(?=\s)/) : lines;
  }).map((paragraph) => h('p', {}, paragraph.trim()));
}

/** @param {string} key @param {string} value @param {string} [name] */
const searchLink = (key, value, name = value) => h('a', { href: link('search', { q: term(key, value) }) }, name);

/** @param {Story} story @param {number} second */
function content(story, second) {
  const prose = (/** @type {string | null | undefined} */ text) => text?.trim() && h('div', { class: 'prose', lang: story.language }, paragraphs(text.trim()));
  if (story.type === 'text') return prose(story.body);
  if (story.type !== 'image') return player(story, second, prose);
  const full = partUrl(story.id, 'full.jpg');
  return [h('a', { class: 'photo', href: full, target: '_blank' }, h('img', { src: full, alt: story.title, width: story.width, height: story.height })), prose(story.body)];
}

/** @param {string} diff */
function diffLines(diff) {
  const lines = diff.split('\n').filter((line) => /^[-+ ].*\S/.test(line) && !/^(---|\+\+\+)/.test(line));
  if (!lines.length) return h('p', 'quiet', t('The text is the same.'));
  return h('div', 'diff', lines.map((line) => h(line[0] === '+' ? 'ins' : line[0] === '-' ? 'del' : 'span', {}, line.slice(1))));
}

/** @param {Story} story @param {Version} version */
function versionRow(story, version) {
  const part = (/** @type {string} */ ending) => story.parts.find((name) => name.endsWith(`_${version.number}.${ending}`));
  const text = async () => showDialog(version.source ?? version.title, h('div', { class: 'prose', lang: story.language }, paragraphs(await getText(`items/${story.id}/${encodeURI(part('txt') ?? '')}`))));
  const changes = async () => showDialog(t('From this version to the one shown'), [
    story.corrections.length > 0 && h('p', 'notice', t('The version shown has an editor’s corrections, which are not the publisher’s.')),
    diffLines(await getText(`items/${story.id}/${encodeURI(part('diff') ?? '')}`)),
  ]);
  return h('li', {},
    h('div', {}, h('span', `badge ${version.kind}`, label(version.kind)), h('strong', {}, version.source ?? t('No source')), h('span', 'quiet', formatWhen(version)),
      version.title !== story.title && h('p', { lang: story.language }, version.title)),
    h('div', 'actions', version.shown ? h('span', 'quiet', t('Shown above')) : [button(t('Read'), text), button(t('Changes'), changes)]));
}

/** @param {Story} story */
function facts(story) {
  /** @param {import('../fields.js').Facet} field @returns {[string, Child[]]} */
  const nameRow = (field) => [labelOf(field), pathsOf(story, field).map((path) => h('a', { href: topicLink(field.facet, path.join('/')) }, path.join(' › ')))];
  /** @type {[string, Child[]][]} */
  const rows = [
    [t('Event'), [h('a', { href: link(`event/${story.connector}`) }, story.event)]],
    [t('Story'), story.story ? [h('a', { href: topicLink('story', story.story) }, story.story_name)] : []],
    ...nameFields().map(nameRow),
    [t('Notes'), story.notes.map((text) => h('span', {}, explain(text)))],
    [t('Id'), [h('code', {}, story.id)]],
  ];
  return h('dl', 'facts', rows.filter(([, values]) => values.length).map(([name, values]) => [h('dt', {}, name), h('dd', {}, values)]));
}

/** @param {Story} story */
function actions(story) {
  return h('div', 'actions',
    favouriteButton(story.id, true),
    story.url && /^https?:\/\//i.test(story.url) && h('a', { class: 'button', href: story.url, target: '_blank', rel: 'noopener noreferrer' }, icon('link'), t('Source page')),
    h('a', { class: 'button', href: partUrl(story.id, 'original'), download: true }, icon('download'), t('Original')),
    mayEdit() && [
      button([icon('pencil'), t('Correct')], () => correctStory(story), { 'data-correct': true }),
      button(icon('trash'), () => trashStory(story), { 'aria-label': t('Move to the trash'), title: t('Move to the trash') }),
    ]);
}

/** Offline, the story still shows without them. @param {Story} story @returns {Promise<Item[]>} */
async function related(story) {
  const { items } = await get('items', { q: `connector:${story.connector}`, sort: 'date', limit: RELATED + 1 }).catch(() => ({ items: [] }));
  return items.filter((/** @type {Item} */ item) => item.id !== story.id).slice(0, RELATED);
}

/** @param {Address} address @returns {Promise<Page>} */
export async function itemPage({ parts, query }) {
  /** @type {Story} */
  const story = await get(`stories/${encodeURIComponent(parts[1])}`);
  const [others, alike] = await Promise.all([related(story), relatedItems(story)]);
  note('habits/readings', [story.id]);
  return {
    title: story.title,
    content: h('div', 'story',
      h('header', {},
        h('p', 'kicker', stars(story.stars, story.stars_reason), story.category && searchLink('category', story.category, categoryName(story.category))),
        h('h1', { lang: story.language }, story.title),
        h('p', 'meta', story.source && h('span', 'source', searchLink('source', story.source)), story.byline && h('span', {}, story.byline), h('span', {}, formatWhen(story)), correctedMark(story)),
        actions(story)),
      content(story, Number(query.at) || 0),
      facts(story),
      story.comments && section(t('Comments'), h('div', { class: 'comments', lang: story.language }, paragraphs(story.comments))),
      story.versions.length > 1 && section(t('Revisions and reprints'), h('ol', 'versions', story.versions.map((version) => versionRow(story, version))),
        mayEdit() && button(t('Separate the copies'), () => unmergeStory(story))),
      others.length > 0 && section(t('More on this event'), others.map(card),
        h('p', 'more', h('a', { class: 'button', href: link(`event/${story.connector}`) }, t('See the timeline')))),
      alike),
  };
}
