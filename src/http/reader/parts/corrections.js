// An editor's dialogs for items and events.
import { get, send } from '../api.js';
import { h, link } from '../dom.js';
import { nameFields, pathsOf } from '../fields.js';
import { formatSpan, formatWhen, labelOf, t } from '../words.js';
import { changesIn, checkbox, field, labelled, select } from './controls.js';
import { announce, ask } from './dialogs.js';

/** @param {string} text */
const namesIn = (text) => text.split(/[;；]/).map((name) => name.trim()).filter(Boolean);

/**
 * A list's names that were added and taken away, so that the others stay as they were filed. A semicolon after each keeps
 * "Paris, Texas" whole.
 * @param {string} list @param {string} was @param {string} now
 */
function listChanges(list, was, now) {
  const only = (/** @type {string} */ these, /** @type {string} */ others) => namesIn(these).filter((name) => !namesIn(others).includes(name)).map((name) => `${name};`).join('');
  return [[`${list}+`, only(now, was)], [`${list}-`, only(was, now)]].filter(([, names]) => names);
}

/** @param {Story} story */
export function correctStory(story) {
  const lists = nameFields().filter(({ correctable }) => correctable);
  /** @type {Record<string, string>} */
  const before = {
    title: story.title,
    abstract: story.abstract ?? '',
    body: story.body ?? '',
    date: story.time ?? story.date ?? '',
    source: story.source ?? '',
    category: story.category ?? '',
    stars: String(story.stars),
    ...Object.fromEntries(lists.map((list) => [list.name, pathsOf(story, list).map((path) => path.join('/')).join('; ')])),
  };
  /** @param {string} title @param {string} name @param {string} [hint] */
  const line = (title, name, hint) => field(title, name, { value: before[name], required: name === 'title' }, hint);
  /** @param {string} title @param {string} name @param {number} rows */
  const area = (title, name, rows) => labelled(title, h('textarea', { name, rows }, before[name]));
  const starOptions = Object.fromEntries([1, 2, 3, 4, 5].map((count) => [count, '★'.repeat(count)]));
  ask(t('Correct'), [
    line(t('Headline'), 'title'),
    h('div', 'pair', line(t('Date'), 'date'), line(t('Source'), 'source'), line(t('Category'), 'category'), labelled(t('Stars'), select('stars', starOptions, before.stars))),
    lists.map((list, index) => line(labelOf(list), list.name, index === 0 ? t('Separate them with semicolons.') : undefined)),
    area(t('Abstract'), 'abstract', 2),
    area(t('Text'), 'body', 8),
  ], t('Save'), async (values) => {
    // An empty value would take a correction back; "none" empties the field.
    const changes = Object.keys(changesIn(values, before))
      .flatMap((name) => (lists.some((list) => list.name === name) ? listChanges(name, before[name], values[name]) : [[name, values[name].trim() || 'none']]));
    if (!changes.length) return;
    const isShown = await send('PATCH', `items/${story.id}`, Object.fromEntries(changes));
    await (isShown ? announce(t('Corrected.')) : announce(t('Corrected, and now in quarantine: it matches the filter’s rules.'), link('')));
  });
}

/** @param {Story} story */
export function trashStory(story) {
  ask(t('Move to the trash'), h('p', {}, t('It will be hidden everywhere. An admin can restore it.')), t('Move to the trash'), async () => {
    await send('DELETE', `items/${story.id}`);
    await announce(t('Moved to the trash.'), link(''));
  });
}

/** @param {Story} story */
export function unmergeStory(story) {
  const advice = t('Choose the copies that are another story.');
  // Named as files, since a bare number could be another copy's ref.
  const boxes = story.versions.filter(({ shown }) => !shown)
    .map((version) => checkbox(`copy_${version.number}.txt`, [version.source, formatWhen(version), version.title].filter(Boolean).join(' · ')));
  ask(t('Separate the copies'), [h('p', {}, advice), boxes], t('Separate the copies'), async (values) => {
    if (!Object.keys(values).length) throw new Error(advice);
    const { ids } = await send('POST', `stories/${story.id}/unmerge`, { copies: Object.keys(values) });
    await announce(t('{0} item was made.|{0} items were made.', ids.length));
  });
}

/** @param {Timeline} event */
export function renameEvent(event) {
  ask(t('Rename'), field(t('Name'), 'name', { value: event.name }, t('Leave it empty to use the leading headline.')), t('Save'), async (values) => {
    await send('PATCH', `events/${event.connector}`, values);
    await announce(t('Saved.'));
  });
}

/** @param {Timeline} event */
export function mergeEvent(event) {
  ask(t('Merge'), field(t('The other event'), 'other', { required: true }, t('Paste its address, its connector, or the id of one of its items.')), t('Merge'), async ({ other }) => {
    /** @type {Timeline} */
    const absorbed = await get(`events/${encodeURIComponent(other.trim().replace(/\?.*/, '').split('/').pop() ?? '')}`);
    if (absorbed.connector === event.connector) throw new Error(t('That is this event.'));
    ask(t('Merge'), [
      h('p', {}, t('This event takes in:')),
      h('div', {}, h('h3', {}, absorbed.name), h('p', 'quiet', `${formatSpan(absorbed)} · ${t('{0} report|{0} reports', absorbed.count)}`)),
      h('ul', 'other-reports', absorbed.items.map((item) => h('li', { lang: item.language }, item.title))),
    ], t('Merge'), () => send('POST', `events/${event.connector}/merge`, { events: absorbed.connector }).then(() => announce(t('Merged.'))));
  });
}

/** @param {Timeline} event */
export function splitEvent(event) {
  const boxes = event.items.map((item) => checkbox(item.id, item.title));
  ask(t('Split'), [h('p', {}, t('Choose the items that report another event.')), boxes], t('Split'), async (values) => {
    if (!Object.keys(values).length) throw new Error(t('Choose the items that report another event.'));
    const { connector } = await send('POST', 'events', { items: Object.keys(values) });
    await announce(t('This is the new event.'), link(`event/${connector}`));
  });
}
