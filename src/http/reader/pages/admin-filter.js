// The rules of the sensitive-word filter.
import { get, mayEdit, send } from '../api.js';
import { h, link } from '../dom.js';
import { button, changesIn, field, form, labelled, section } from '../parts/controls.js';
import { announce, ask } from '../parts/dialogs.js';
import { t } from '../words.js';

function applyToStored() {
  ask(t('Apply to what is stored'), h('p', {}, t('Every item that the saved rules match goes to the quarantine. This reads the whole archive.')), t('Apply to what is stored'), async () => {
    const { held } = await send('POST', 'filter/apply');
    await announce(t('{0} item went to the quarantine.|{0} items went to the quarantine.', held), held ? link('admin/quarantine') : undefined);
  });
}

export async function filterTab() {
  /** @type {{rules: string, hits: number, version: string}} */
  const { rules, hits, version } = await get('filter');
  const area = h('textarea', { name: 'rules', rows: 12, spellcheck: 'false', readonly: !mayEdit() }, rules);
  const fields = [
    labelled(t('Rules'), area, t('One a line: a word or phrase, a word* with any ending, or “allow: phrase” for what is no hit.')),
    field(t('Hits that send an item to the quarantine'), 'hits', { type: 'number', min: 1, required: true, value: hits, readonly: !mayEdit() }),
  ];
  if (!mayEdit()) return h('div', 'form narrow', fields);
  const before = { rules: area.value, hits };
  return h('div', 'narrow',
    form(fields, t('Save'), (values) => send('PATCH', 'filter', { ...changesIn(values, before), version }).then(() => announce(t('Saved. The rules hold for what is filed from now on.')))),
    rules.trim() && section(t('What is already stored'), button(t('Apply to what is stored'), applyToStored)));
}
