import { get, mayEdit, send } from '../api.js';
import { h, link, live } from '../dom.js';
import { badge, button, cutShort, heading, section, table, tabs } from '../parts/controls.js';
import { confirmAction } from '../parts/dialogs.js';
import { rejectedTable } from '../parts/rejected.js';
import { askPending } from '../shell.js';
import { explain, formatNumber, formatSize, label, t } from '../words.js';
import { accountsTab } from './admin-accounts.js';
import { filterTab } from './admin-filter.js';
import { heldTab } from './admin-held.js';
import { sourcesTab } from './admin-sources.js';

const POLL_MILLISECONDS = 3000;
const ROWS = 100;

/** @param {any} value */
const isPlain = (value) => value === null || typeof value !== 'object';

/** @param {string} key @param {any} value */
function figure(key, value) {
  if (typeof value === 'number') return key.endsWith('bytes') ? formatSize(value) : formatNumber(value);
  if (typeof value === 'boolean') return value ? t('Yes') : t('No');
  return isPlain(value) ? explain(value) || '–' : Object.values(value).join(', ');
}

/** @param {string} key */
const figureName = (key) => label(key.replace(/_bytes$/, ''));

/** Any part of the status: its plain values as figures, and its lists as tables. @param {Record<string, any>} part @returns {Child} */
function describe(part) {
  const entries = Object.entries(part);
  return [
    entries.some(([, value]) => isPlain(value)) && h('dl', 'figures', entries.filter(([, value]) => isPlain(value)).map(([key, value]) => h('div', typeof value === 'string' ? 'wordy' : '', h('dt', {}, figureName(key)), h('dd', {}, figure(key, value))))),
    entries.filter(([, value]) => !isPlain(value) && Object.keys(value).length).map(([key, value]) => {
      if (!Array.isArray(value)) return section(label(key), describe(value));
      const rows = value.map((row) => (isPlain(row) ? { [key]: row } : row));
      const columns = Object.keys(rows[0]);
      return section(label(key), table(columns.map(figureName), rows.map((row) => columns.map((column) => figure(column, row[column])))));
    }),
  ];
}

/** @param {(status: Record<string, any>) => any} pick the part of the status to follow @param {(part: any) => Child} show */
function liveStatus(pick, show) {
  return live(POLL_MILLISECONDS, () => get('status').then((status) => ({ problems: status.problems, part: pick(status) })),
    ({ problems, part }) => [problems.map((/** @type {string} */ text) => h('p', 'notice', explain(text))), show(part)]);
}

/** @param {Pending} pending */
async function overviewTab(pending) {
  /** @type {[number, string, string][]} */
  const all = [
    [pending.applications, t('Applications'), 'accounts'], [pending.quarantined, t('In quarantine'), 'quarantine'],
    [pending.incomplete, t('Incomplete files'), 'queue'], [pending.rejected, t('Rejected files'), 'queue'], [pending.failing_feeds, t('Failing feeds'), 'sources'],
  ];
  const waiting = all.filter(([count]) => count).map(([count, name, tab]) => h('a', { class: 'chip', href: link(`admin/${tab}`) }, name, badge(count)));
  return [
    section(t('Waiting for you'), waiting.length ? h('div', 'chips', waiting) : h('p', 'quiet', t('None.'))),
    section(t('The archive'), await liveStatus(({ problems: _problems, inbox: _inbox, cluster: _cluster, ...rest }) => rest, describe)),
  ];
}

const workersTab = () => liveStatus(({ cluster }) => cluster,
  (cluster) => (cluster ? describe(cluster) : h('p', 'quiet', t('Files are read on this machine. Set “queue” to have workers share the work.'))));

/** @param {number} limit */
async function queueTab(limit) {
  /** @param {DroppedFile} held */
  const heldRow = ({ file, reason }) => [file, explain(reason),
    mayEdit() && button(t('File it as it is'), () => confirmAction(t('File it as it is'), file, () => send('POST', 'inbox/accept', { file }), t('Being read…')))];
  const { rejected, total } = await get('rejected', { limit });
  return [
    await liveStatus(({ inbox }) => inbox,
      ({ incomplete, served: _served, ...counts }) => [describe(counts), section(t('Incomplete files'), table([t('File'), t('Reason'), ''], incomplete.map(heldRow)))]),
    section(t('Rejected files'), rejectedTable(rejected, 'rejected', (file) => file),
      cutShort(rejected.length, total, () => location.assign(link('admin/queue', { limit: limit * 10 })))),
  ];
}

/** @param {Address} address @returns {Promise<Page>} */
export async function adminPage(address) {
  const pending = await askPending();
  const limit = Number(address.query.limit) || ROWS;
  /** @type {[string, string, () => Promise<Child>, number?][]} */
  const all = [
    ['', t('Overview'), () => overviewTab(pending)],
    ['queue', t('Queue'), () => queueTab(limit), pending.incomplete + pending.rejected],
    ['quarantine', t('Quarantine'), () => heldTab('quarantine', t('Release'), limit), pending.quarantined],
    ['filter', t('Filter'), filterTab],
    ['trash', t('Trash'), () => heldTab('trash', t('Restore'), limit)],
    ['sources', t('Feeds'), sourcesTab, pending.failing_feeds],
    ['workers', t('Workers'), workersTab],
    ['accounts', t('Accounts'), () => accountsTab(address), pending.applications],
  ];
  const chosen = all.find(([path]) => path === address.parts[1]) ?? all[0];
  return {
    title: t('Admin'),
    content: [
      heading(t('Admin')),
      tabs('tabs', t('Admin'), all.map(([path, name, , count = 0]) => ({ name: [name, badge(count)], href: link(`admin/${path}`), isCurrent: path === chosen[0] }))),
      await chosen[2](),
    ],
  };
}
