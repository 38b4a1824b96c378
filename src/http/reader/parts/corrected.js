// The mark on a story that an editor has corrected, and what was changed.
import { session } from '../api.js';
import { h } from '../dom.js';
import { formatMoment, labelOf, t } from '../words.js';
import { button, section } from './controls.js';
import { showDialog } from './dialogs.js';

/** Of a text, only the paragraphs that differ; of a list, the names. @param {Correction} correction */
function difference({ field, at, was, now }) {
  const [before, after] = [was, now].map((values) => values.flatMap((value) => [value].flat().join(' › ').split(/\n+/)));
  const gone = before.filter((line) => !after.includes(line));
  const added = after.filter((line) => !before.includes(line));
  const row = session.schema.fields.find(({ name }) => name === field);
  return section(`${row ? labelOf(row) : field} · ${formatMoment(at)}`,
    h('div', 'diff', gone.map((line) => h('del', {}, line)), added.map((line) => h('ins', {}, line)), !gone.length && !added.length && h('span', {}, t('The text is the same.'))));
}

/** @param {Story} story */
export function correctedMark({ corrections }) {
  const show = () => showDialog(t('Corrected by an editor'), [h('p', 'quiet', t('These changes were made in this archive, and not by the publisher.')), corrections.map(difference)]);
  return corrections.length > 0 && button(t('Corrected by an editor'), show, { class: 'badge corrected' });
}
