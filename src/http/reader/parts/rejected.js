// Files that could not be read: a reader's own, or everyone's for an admin.
import { send, session } from '../api.js';
import { h } from '../dom.js';
import { explain, formatSize, t } from '../words.js';
import { button, table } from './controls.js';
import { confirmAction } from './dialogs.js';

/** @param {DroppedFile[]} files @param {string} path the route that removes them @param {(file: string) => string} nameOf */
export function rejectedTable(files, path, nameOf) {
  const mayClear = !session.me?.read_only;
  /** @param {DroppedFile[]} chosen @param {string} what */
  const clear = (chosen, what) => confirmAction(t('Delete for good'), what,
    () => send('DELETE', path, chosen.length === 1 ? { file: chosen[0].file } : { files: chosen.map(({ file }) => file).join('\n') }), t('Deleted.'));
  return [
    table([t('File'), t('Size'), t('Reason'), ''], files.map((each) => [
      nameOf(each.file), formatSize(each.size_bytes), h('span', 'reason', explain(each.reason)), mayClear && button(t('Delete'), () => clear([each], nameOf(each.file))),
    ])),
    mayClear && files.length > 1 && button(t('Delete these {0}', files.length), () => clear(files, t('{0} file|{0} files', files.length))),
  ];
}
