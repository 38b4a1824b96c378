import { get, mayEdit, send } from '../api.js';
import { fill, h, link, whileShown } from '../dom.js';
import { button, heading, section, table, tabs } from '../parts/controls.js';
import { confirmAction } from '../parts/dialogs.js';
import { reload } from '../router.js';
import { formatNumber, formatSize, label, t } from '../words.js';
import { accountsTab } from './admin-accounts.js';
import { heldTab } from './admin-held.js';
import { sourcesTab } from './admin-sources.js';

const POLL_MILLISECONDS = 3000;

/** @param {any} value */
const isPlain = (value) => value === null || typeof value !== 'object';

/** @param {string} key @param {any} value */
function figure(key, value) {
  if (typeof value === 'number') return key.endsWith('bytes') ? formatSize(value) : formatNumber(value);
  if (typeof value === 'boolean') return value ? t('Yes') : t('No');
  return isPlain(value) ? value ?? '–' : Object.values(value).join(', ');
}

/** @param {string} key */
const figureName = (key) => label(key.replace(/_bytes$/, ''));

/** Any part of the status: its plain values as figures, and its lists as tables. @param {Record<string, any>} part @returns {Child} */
function describe(part) {
  const entries = Object.entries(part);
  return [
    h('dl', 'figures', entries.filter(([, value]) => isPlain(value)).map(([key, value]) => h('div', typeof value === 'string' ? 'wordy' : '', h('dt', {}, figureName(key)), h('dd', {}, figure(key, value))))),
    entries.filter(([, value]) => !isPlain(value) && Object.keys(value).length).map(([key, value]) => {
      if (!Array.isArray(value)) return section(label(key), describe(value));
      const rows = value.map((row) => (isPlain(row) ? { [key]: row } : row));
      const columns = Object.keys(rows[0]);
      return section(label(key), table(columns.map(figureName), rows.map((row) => columns.map((column) => figure(column, row[column])))));
    }),
  ];
}

/** @param {(status: Record<string, any>) => Child} show */
async function liveStatus(show) {
  const holder = h('div');
  let shown = '';
  const refresh = async () => {
    const status = await get('status');
    if (shown !== JSON.stringify(status)) fill(holder, status.problems.map((/** @type {string} */ text) => h('p', 'notice', text)), show(status));
    shown = JSON.stringify(status);
  };
  await refresh();
  whileShown(holder, POLL_MILLISECONDS, refresh);
  return holder;
}

const overviewTab = () => liveStatus(({ problems: _problems, inbox: _inbox, cluster: _cluster, ...rest }) => describe(rest));

const workersTab = () => liveStatus(({ cluster }) => (cluster ? describe(cluster) : h('p', 'quiet', t('Files are read on this machine. Set “queue” to have workers share the work.'))));

async function queueTab() {
  /** @param {DroppedFile} held */
  const heldRow = ({ file, reason }) => [file, reason, mayEdit() && button(t('File it as it is'), () => send('POST', 'inbox/accept', { file }).then(reload))];
  /** @param {DroppedFile} rejected */
  const rejectedRow = ({ file, size_bytes: size, reason }) => [file, formatSize(size), reason,
    mayEdit() && button(t('Delete'), () => confirmAction(t('Delete for good'), file, () => send('DELETE', 'rejected', { file }), t('Deleted.')))];
  const { rejected } = await get('rejected');
  return [
    await liveStatus(({ inbox: { incomplete, served: _served, ...counts } }) => [describe(counts), section(t('Incomplete'), table([t('File'), t('Reason'), ''], incomplete.map(heldRow)))]),
    section(t('Rejected'), table([t('File'), t('Size'), t('Reason'), ''], rejected.map(rejectedRow))),
  ];
}

/** @param {Address} address @returns {Promise<Page>} */
export async function adminPage({ parts }) {
  /** @type {[string, string, () => Promise<Child>][]} */
  const all = [
    ['', t('Overview'), overviewTab],
    ['queue', t('Queue'), queueTab],
    ['quarantine', t('Quarantine'), () => heldTab('quarantine', t('Release'))],
    ['trash', t('Trash'), () => heldTab('trash', t('Restore'))],
    ['sources', t('Sources'), sourcesTab],
    ['workers', t('Workers'), workersTab],
    ['accounts', t('Accounts'), accountsTab],
  ];
  /** @type {{accounts: Account[]}} */
  const { accounts } = await get('accounts');
  const waiting = accounts.filter(({ application }) => application).length;
  const chosen = all.find(([path]) => path === parts[1]) ?? all[0];
  return {
    title: t('Admin'),
    content: [
      heading(t('Admin')),
      tabs('tabs', t('Admin'), all.map(([path, name]) => ({
        name: [name, path === 'accounts' && waiting > 0 && h('span', 'badge first', formatNumber(waiting))], href: link(`admin/${path}`), isCurrent: path === chosen[0],
      }))),
      await chosen[2](),
    ],
  };
}
