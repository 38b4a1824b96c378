// Files to save. None has an address in it that needs this browser's login, but for links to the reader.
import { getFile, messageOf } from '../api.js';
import { fill, h } from '../dom.js';
import { formatSize, t } from '../words.js';
import { button, checkbox } from './controls.js';
import { showDialog } from './dialogs.js';
import { icon } from './icons.js';

const KEPT_MILLISECONDS = 60_000;

/** Fetched first, since a plain link could not say why it failed. @param {string} path @param {Fields} query @param {string} name */
export async function saveFile(path, query, name) {
  const file = await getFile(path, query);
  const href = URL.createObjectURL(file);
  h('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MILLISECONDS);
  return file.size;
}

/** @param {string} title */
export const fileStem = (title) => (title.match(/[\p{L}\p{N}]+/gu) ?? ['news']).join('-').slice(0, 60);

/** @param {Fields} asked a query or view, and an order @param {string} title */
function showDownloads(asked, title) {
  const kinds = [
    ['table.xlsx', t('Excel workbook'), t('A row for every item.')],
    ['table.csv', t('CSV table'), t('The same rows, for any program.')],
    ['briefing.html', t('Briefing'), t('One page with the 50 weightiest events and their pictures, to mail or print.')],
    ['digest.txt', t('Text document'), t('The newest 1,000 items, by event.')],
    ['package.zip', t('Package'), t('Every text, picture, recording and clip as a file, with an index page and a playlist.')],
  ];
  const whole = checkbox('full', t('With the whole texts'));
  const outcome = h('p', { role: 'status' });
  /** @param {string} file */
  const save = async (file) => {
    const name = `${fileStem(title)}-${file}`;
    fill(outcome, t('Preparing the file…'));
    try {
      const size = await saveFile(`digests/${file}`, { ...asked, full: whole.querySelector('input')?.checked, standalone: true }, name);
      fill(outcome, h('span', 'done', t('Saved {0} ({1}).', name, formatSize(size))));
    } catch (error) {
      fill(outcome, h('span', 'problem', messageOf(error)));
    }
  };
  showDialog(t('Export'), h('div', 'form',
    h('div', 'downloads', kinds.map(([file, name, about]) => button([icon('download'), h('strong', {}, name), h('span', 'quiet', about)], () => save(file), { class: 'plain' }))),
    whole, outcome));
}

/** @param {Fields} asked @param {string} title */
export const exportButton = (asked, title) => button([icon('download'), t('Export')], () => showDownloads(asked, title));
