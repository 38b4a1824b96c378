// Files go up one at a time, and carry on while the reader looks at other pages.
import { get, messageOf, session, upload } from '../api.js';
import { fill, h, link, whileShown } from '../dom.js';
import { card } from '../parts/cards.js';
import { heading, section, table } from '../parts/controls.js';
import { icon } from '../parts/icons.js';
import { go } from '../router.js';
import { formatSize, t } from '../words.js';

const POLL_MILLISECONDS = 1000;
const ARRIVALS = 10;

/** @typedef {{name: string, size: number, progress: HTMLProgressElement, file?: string, sentAt?: number, problem?: string}} Transfer */

/** @type {Transfer[]} */
const transfers = [];
let queue = Promise.resolve();

/** @param {File} file @param {string} name */
function enqueue(file, name) {
  /** @type {Transfer} */
  const transfer = { name, size: file.size, progress: h('progress', { value: 0, 'aria-label': name }) };
  transfers.unshift(transfer);
  queue = queue.then(async () => {
    try {
      transfer.file = (await upload(file, name, (share) => { transfer.progress.value = share; })).file;
      transfer.sentAt = performance.now();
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
    if (transfers.some(({ file, problem }) => !file && !problem)) event.preventDefault();
  });
}

/** @typedef {{waiting: DroppedFile[], rejected: DroppedFile[]}} Inbox */

/** @param {Transfer} transfer @param {Inbox} inbox @param {number} askedAt */
function outcome(transfer, inbox, askedAt) {
  if (transfer.problem) return h('span', 'problem', transfer.problem);
  if (!transfer.sentAt) return transfer.progress;
  const waiting = inbox.waiting.find(({ file }) => file === transfer.file);
  if (waiting || askedAt < transfer.sentAt) return waiting?.reason ? h('span', 'problem', waiting.reason) : t('Being read…');
  return inbox.rejected.some(({ file }) => file === transfer.file) ? h('span', 'problem', t('Rejected')) : h('span', 'done', t('Filed'));
}

/** @param {DroppedFile[]} files */
const fileTable = (files) => table([t('File'), t('Size'), t('Reason')], files.map(({ file, size_bytes: size, reason }) => [file.split('/').slice(2).join('/'), formatSize(size), reason]));

/** @returns {Promise<Page>} */
export async function uploadPage() {
  const report = h('div');
  const arrivals = h('div');
  const refresh = async () => {
    const askedAt = performance.now();
    /** @type {[Inbox, {items: Item[]}]} */
    const [inbox, { items }] = await Promise.all([get('inbox'), get('items', { view: 'latest', limit: ARRIVALS })]);
    const earlier = inbox.waiting.filter(({ file }) => !transfers.some((transfer) => transfer.file === file));
    fill(report,
      transfers.length > 0 && section(t('Your uploads'), table([t('File'), t('Size'), t('State')], transfers.map((transfer) => [transfer.name, formatSize(transfer.size), outcome(transfer, inbox, askedAt)]))),
      earlier.length > 0 && section(t('Waiting'), fileTable(earlier)),
      inbox.rejected.length > 0 && section(t('Could not be read'), fileTable(inbox.rejected)));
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
