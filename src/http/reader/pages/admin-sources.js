// The feeds that are polled.
import { get, mayEdit, messageOf, send } from '../api.js';
import { h, live } from '../dom.js';
import { button, changesIn, checkbox, field, table, toast } from '../parts/controls.js';
import { announce, ask, confirmAction, showDialog } from '../parts/dialogs.js';
import { icon } from '../parts/icons.js';
import { explain, formatMoment, formatNumber, label, t } from '../words.js';

const POLL_MILLISECONDS = 2000;

/** @param {Partial<Feed>} feed */
const choices = ({ name, folder, every, zone, full = false, enclosures = true }) => ({ name, folder, every, zone, full, enclosures });

/** @param {Partial<Feed>} feed */
function choiceFields(feed) {
  const { name, folder, every, zone, full, enclosures } = choices(feed);
  return [
    h('div', 'pair',
      field(t('Name'), 'name', { value: name }), field(t('Folder'), 'folder', { value: folder }),
      field(t('Schedule'), 'every', { value: every, placeholder: '30m' }), field(t('Its time zone'), 'zone', { value: zone, placeholder: 'Asia/Shanghai' })),
    checkbox('full', t('Fetch each entry’s page for the whole text'), full),
    checkbox('enclosures', t('Fetch its pictures, sound and video'), enclosures),
  ];
}

function add() {
  ask(t('Add a feed'), [field(t('Address'), 'url', { type: 'url', required: true }, t('RSS, Atom or JSON Feed, on a public address.')), choiceFields({})],
    t('Save'), (values) => send('POST', 'feeds', { url: values.url, ...changesIn(values, choices({})) }).then(() => announce(t('Saved.'))));
}

/** @param {Feed} feed */
function edit(feed) {
  ask(t('Edit'), [h('p', 'quiet', feed.url), choiceFields(feed)],
    t('Save'), (values) => send('PATCH', `feeds/${feed.id}`, changesIn(values, choices(feed))).then(() => announce(t('Saved.'))));
}

/** @param {Feed} feed */
const isDue = ({ state, next_poll: next }) => state !== 'dead' && !next;

/** @param {Feed} feed */
async function poll(feed) {
  /** @type {Feed} */
  const { next_poll: next } = await send('POST', `feeds/${feed.id}/poll`);
  await announce(next && Date.parse(next) > Date.now() ? t('Its server has asked for a pause until {0}.', formatMoment(next)) : t('Being polled: {0}', feed.name ?? feed.url));
}

/** @param {Feed} feed */
function row(feed) {
  const remove = () => confirmAction(t('Remove'), t('{0} is no longer polled. Its items stay.', feed.url), () => send('DELETE', `feeds/${feed.id}`), t('Removed.'));
  return [
    [feed.name && h('strong', {}, [feed.folder, feed.name].filter(Boolean).join(' › ')), h('p', 'quiet address', feed.url)],
    [isDue(feed) ? t('Being polled…') : label(feed.state), feed.problem && h('p', 'problem', explain(feed.problem))],
    formatNumber(feed.entries),
    feed.last_news && formatMoment(feed.last_news),
    mayEdit() && h('div', 'actions', button(t('Poll now'), () => poll(feed)), button(t('Edit'), () => edit(feed)), button(t('Remove'), remove)),
  ];
}

/** @param {File} file */
async function importOpml(file) {
  /** @type {{added: number, known: number, refused: {url: string, reason: string}[]}} */
  const { added, known, refused } = await send('POST', 'feeds.opml', file);
  const outcome = t('{0} added, {1} there already, {2} refused.', added, known, refused.length);
  await announce(outcome);
  if (refused.length) showDialog(t('Import OPML'), [h('p', {}, outcome), table([t('Address'), t('Reason')], refused.map(({ url, reason }) => [h('span', 'address', url), explain(reason)]))]);
}

function importButton() {
  const picker = h('input', { type: 'file', accept: '.opml,.xml', hidden: true });
  picker.addEventListener('change', () => {
    for (const file of picker.files ?? []) importOpml(file).catch((error) => toast(messageOf(error)));
    picker.value = '';
  });
  return [picker, button([icon('upload'), t('Import OPML')], () => picker.click())];
}

export async function sourcesTab() {
  return [
    h('div', 'actions toolbar start',
      mayEdit() && [button(t('Add a feed'), add, { class: 'button primary' }), importButton()],
      h('a', { class: 'button', href: 'api/feeds.opml', download: true }, icon('download'), t('Export OPML'))),
    await live(POLL_MILLISECONDS, () => get('feeds'),
      ({ feeds }) => table([t('Source'), t('State'), t('Entries'), t('Last news'), ''], feeds.map(row), t('No feed is polled yet.'))),
  ];
}
