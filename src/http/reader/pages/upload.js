// Files go up one at a time, and carry on while the reader looks at other pages.
import { get, messageOf, session, upload } from '../api.js';
import { fill, h, link, whileShown } from '../dom.js';
import { card } from '../parts/cards.js';
import { cutShort, deadEnd, heading, section, table } from '../parts/controls.js';
import { icon } from '../parts/icons.js';
import { rejectedTable } from '../parts/rejected.js';
import { go } from '../router.js';
import { explain, formatNumber, formatSize, t } from '../words.js';

const POLL_MILLISECONDS = 1000;
const ARRIVALS = 10;
const REJECTED_ROWS = 100;
const RECEIPTS_AT_ONCE = 500;

/** @typedef {{name: string, size: number, progress?: HTMLProgressElement, receipt?: string, sentAt?: number, problem?: string}} Transfer */

/** Newest first. Those that were sent outlive a reload of this tab. @type {Transfer[]} */
const transfers = JSON.parse(sessionStorage.getItem('uploads') ?? '[]');
let queue = Promise.resolve();

/** @param {File} file @param {string} name */
function enqueue(file, name) {
  const progress = h('progress', { value: 0, 'aria-label': name });
  /** @type {Transfer} */
  const transfer = { name, size: file.size, progress };
  transfers.unshift(transfer);
  queue = queue.then(async () => {
    try {
      transfer.receipt = (await upload(file, name, (share) => { progress.value = share; })).receipt;
      transfer.sentAt = performance.now();
      sessionStorage.setItem('uploads', JSON.stringify(transfers.filter(({ receipt }) => receipt).slice(0, RECEIPTS_AT_ONCE), ['name', 'size', 'receipt']));
    } catch (error) {
      transfer.problem = messageOf(error);
    }
  });
}

/** @param {FileSystemEntry} entry */
async function enqueueEntry(entry) {
  if (entry.isFile) {
    enqueue(await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject)), entry.fullPath.slice(1));
    return;
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @returns {Promise<FileSystemEntry[]>} */
  const batch = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  for (let entries = await batch(); entries.length; entries = await batch()) {
    for (const inner of entries) if (!inner.name.startsWith('.')) await enqueueEntry(inner);
  }
}

export function acceptDrops() {
  let isFromThisPage = false;
  /** @param {DragEvent} event */
  const isWelcome = (event) => session.me && !session.me.read_only && !isFromThisPage && event.dataTransfer?.types.includes('Files');
  addEventListener('dragstart', () => { isFromThisPage = true; });
  addEventListener('dragend', () => { isFromThisPage = false; });
  addEventListener('dragover', (event) => {
    if (!isWelcome(event)) return;
    event.preventDefault();
    document.body.dataset.drop = t('Drop to upload');
  });
  addEventListener('dragleave', (event) => event.relatedTarget || delete document.body.dataset.drop);
  addEventListener('drop', async (event) => {
    delete document.body.dataset.drop;
    if (!isWelcome(event)) return;
    event.preventDefault();
    // The browser empties the list once this listener first waits.
    const dropped = [...event.dataTransfer?.items ?? []].map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
    for (const { entry, file } of dropped) {
      if (entry?.isDirectory) await enqueueEntry(entry);
      else if (file) enqueue(file, file.name);
    }
    go(link('upload'));
  });
  addEventListener('beforeunload', (event) => {
    if (transfers.some(({ receipt, problem }) => !receipt && !problem)) event.preventDefault();
  });
}

/** @typedef {{waiting: DroppedFile[], rejected: DroppedFile[], rejected_total: number, receipts: Record<string, Receipt>}} Inbox */

/** @param {Receipt} receipt */
function receiptText({ rejected, counts, items }) {
  const total = Object.values(counts).reduce((sum, count) => sum + count, 0);
  if (!total) return h('span', 'problem', rejected ? t('Rejected') : t('Left out: it holds no news'));
  /** @type {Record<string, string>} */
  const names = {
    new: t('Filed'), copy: t('Filed as a copy'), revision: t('Filed as a revision'), unchanged: t('In the archive already'), restored: t('Restored'),
    joined: t('Joined to another file'), quarantined: t('In quarantine'), withdrawn: t('Withdrawn'), refused: t('Rejected'),
    embargoed: t('Under embargo'), trashed: t('In the trash'), removed: t('Removed'),
  };
  const hidden = [...new Set(items.filter(({ id }) => !id).map(({ state }) => state))];
  // Of a single story that nobody can see, only the reason matters.
  const outcomes = total === 1 && hidden.length ? [] : Object.entries(counts).map(([key, count]) => (total > 1 ? `${names[key]}: ${formatNumber(count)}` : names[key]));
  const warnings = [...hidden.filter((state) => !(outcomes.length && state in counts)).map((state) => names[state]), ...(rejected && !counts.refused ? [t('Rejected')] : [])];
  const isClean = !warnings.length && !counts.refused && !counts.quarantined && !counts.withdrawn;
  return [
    h('span', isClean ? 'done' : 'problem', [...outcomes, ...warnings].join(' · ')),
    [...new Map(items.map(({ id, title }) => [id, title]))].map(([id, title]) => id && h('div', {}, h('a', { href: link(`item/${id}`) }, title))),
  ];
}

/** @param {Transfer} transfer @param {Inbox} inbox @param {number} askedAt */
function outcome({ problem, progress, receipt, sentAt = 0 }, inbox, askedAt) {
  if (problem) return h('span', 'problem', problem);
  if (!receipt) return progress;
  const waiting = inbox.waiting.find((file) => file.receipt === receipt);
  if (waiting || askedAt < sentAt) return waiting?.reason ? h('span', 'problem', explain(waiting.reason)) : t('Being read…');
  return receipt in inbox.receipts ? receiptText(inbox.receipts[receipt]) : h('span', 'quiet', t('Not known'));
}

/** @param {number} limit @returns {Promise<Inbox>} */
async function getInbox(limit) {
  const ids = transfers.flatMap(({ receipt }) => receipt ?? []);
  /** @type {Inbox} */
  const inbox = await get('inbox', { limit, receipts: ids.splice(0, RECEIPTS_AT_ONCE).join(',') });
  while (ids.length) Object.assign(inbox.receipts, (await get('inbox', { receipts: ids.splice(0, RECEIPTS_AT_ONCE).join(',') })).receipts);
  return inbox;
}

/** Without the account's folder. @param {string} file */
const ownName = (file) => file.split('/').slice(2).join('/');

/** @param {DroppedFile[]} files */
const fileTable = (files) => table([t('File'), t('Size'), t('Reason')], files.map(({ file, size_bytes: size, reason }) => [ownName(file), formatSize(size), explain(reason)]));

/** @returns {Promise<Page>} */
export async function uploadPage() {
  if (session.me?.read_only) return { title: t('Upload'), content: deadEnd('upload', t('Upload'), explain('The archive is served read-only')) };
  const report = h('div');
  const arrivals = h('div');
  let limit = REJECTED_ROWS;
  const refresh = async () => {
    const askedAt = performance.now();
    /** @type {[Inbox, {items: Item[]}]} */
    const [inbox, { items }] = await Promise.all([getInbox(limit), get('items', { view: 'latest', limit: ARRIVALS })]);
    const earlier = inbox.waiting.filter(({ receipt }) => !transfers.some((transfer) => transfer.receipt === receipt));
    const next = h('div', {},
      transfers.length > 0 && section(t('Your uploads'), table([t('File'), t('Size'), t('State')], transfers.map((transfer) => [transfer.name, formatSize(transfer.size), outcome(transfer, inbox, askedAt)]))),
      earlier.length > 0 && section(t('Waiting'), fileTable(earlier)),
      inbox.rejected.length > 0 && section(t('Could not be read'), rejectedTable(inbox.rejected, 'inbox', ownName),
        cutShort(inbox.rejected.length, inbox.rejected_total, () => { limit *= 10; })));
    // Drawing the same again would take a link from under the pointer or the keyboard.
    if (next.querySelector('progress') || !next.isEqualNode(report.firstChild)) fill(report, next);
    const ids = items.map(({ id }) => id).join();
    if (arrivals.dataset.ids !== ids) fill(arrivals, items.length > 0 && section(t('Latest arrivals'), items.map(card)));
    arrivals.dataset.ids = ids;
  };
  const picker = h('input', { type: 'file', multiple: true, class: 'unseen' });
  picker.addEventListener('change', () => {
    for (const file of picker.files ?? []) enqueue(file, file.name);
    picker.value = '';
    refresh().catch(() => {});
  });
  await refresh();
  whileShown(report, POLL_MILLISECONDS, refresh);
  return {
    title: t('Upload'),
    content: [
      heading(t('Upload'), t('Files with one stem, such as quake.txt and quake.jpg, join one event.')),
      h('label', 'drop-zone', picker, icon('upload'), h('strong', {}, t('Drop files or folders here, or choose files')),
        h('span', 'quiet', t('Text, web pages, PDF, Word, wire formats, mail, archives, photos, sound and video'))),
      report,
      arrivals,
    ],
  };
}
