import { get, mayEdit, send } from '../api.js';
import { h } from '../dom.js';
import { button, checkbox, field, table } from '../parts/controls.js';
import { ask } from '../parts/dialogs.js';
import { reload } from '../router.js';
import { formatMoment, formatNumber, label, t } from '../words.js';

function add() {
  ask(t('Add a feed'), [
    field(t('Address'), 'url', { type: 'url', required: true }, t('RSS, Atom or JSON Feed, on a public address.')),
    h('div', 'pair', field(t('Name'), 'name'), field(t('Schedule'), 'every', { placeholder: '30m' })),
    checkbox('full', t('Fetch each entry’s page for the whole text')),
  ], t('Save'), (values) => send('POST', 'feeds', values).then(reload));
}

/** @param {Feed} feed */
function row(feed) {
  const remove = () => ask(t('Remove'), h('p', {}, t('{0} is no longer polled. Its items stay.', feed.url)), t('Remove'), () => send('DELETE', `feeds/${feed.id}`).then(reload));
  return [
    [feed.name && h('strong', {}, feed.name), h('p', 'quiet', feed.url)],
    [label(feed.state), feed.problem && h('p', 'problem', feed.problem)],
    formatNumber(feed.entries),
    feed.last_news && formatMoment(feed.last_news),
    mayEdit() && button(t('Remove'), remove),
  ];
}

export async function sourcesTab() {
  const { feeds } = await get('feeds');
  return [
    table([t('Source'), t('State'), t('Entries'), t('Last news'), ''], feeds.map(row), t('No feed is polled yet.')),
    mayEdit() && h('p', 'more', button(t('Add a feed'), add, { class: 'button primary' })),
  ];
}
