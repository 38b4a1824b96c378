// One correction for all the hits of a search. The server names the items of the preview, and the
// change reaches no others. Each change is listed below until it is taken back.
import { ApiError, get, mayEdit, send } from '../api.js';
import { fill, h, link } from '../dom.js';
import { facetFields } from '../fields.js';
import { itemLink, itemList } from '../parts/cards.js';
import { button, field, form, heading, labelled, section, select, table } from '../parts/controls.js';
import { announce, ask } from '../parts/dialogs.js';
import { tagName } from '../parts/filters.js';
import { formatDay, formatMoment, formatNumber, labelOf, t } from '../words.js';

const TRASH = 'trash';

/** @typedef {{name: string, field?: Field, operator?: string}} Action */
/** @typedef {{items: number, changed: number, seen: string, quarantined?: number, left?: number}} Outcome */
/** @typedef {{change: number, time: string, command: string, query: string, assignments: string | null, items: number}} Change */

/** By the key of `newsfs edit`. @returns {Record<string, Action>} */
function actions() {
  const fields = facetFields().filter(({ correctable }) => correctable);
  return Object.fromEntries([
    ...fields.filter(({ kind }) => kind !== 'list').reverse().map((each) => [each.name, { name: t('Set: {0}', labelOf(each)), field: each }]),
    ...fields.filter(({ kind }) => kind === 'list').flatMap((each) => [
      [`${each.name}+`, { name: t('Add to: {0}', labelOf(each)), field: each, operator: '+' }],
      [`${each.name}-`, { name: t('Take out of: {0}', labelOf(each)), field: each, operator: '−' }],
    ]),
    [TRASH, { name: t('Move to the trash') }],
  ]);
}

/** @param {Item} item @param {Action} action @param {string} value */
function difference(item, { field: changed, operator }, value) {
  if (!changed) return null;
  const named = (/** @type {string} */ key) => tagName(changed.facet ?? '', { key, name: key });
  const now = [Reflect.get(item, changed.name) ?? []].flat().map((each) => named([each].flat().join('/'))).join('; ') || '–';
  return h('p', 'difference', operator ? now : h('del', {}, now), operator ? ' ' : ' → ', h('ins', {}, operator ? `${operator} ${value}` : value === 'none' ? '–' : named(value)));
}

/** @param {string} query @param {string} key @param {string} value */
async function preview(query, key, value) {
  const action = actions()[key];
  // A semicolon at the end keeps "Paris, Texas" whole.
  const assignment = { [key]: action.operator ? `${value};` : value };
  /** @param {Fields} more @returns {Promise<Outcome>} */
  const run = (more) => (key === TRASH ? send('DELETE', 'items', { query, ...more }) : send('PATCH', 'items', { query, ...assignment, ...more }));
  const { items, seen } = await run({ dry_run: true });
  if (!items) throw new Error(t('Nothing found'));

  /** @type {Set<string>} */
  const spared = new Set();
  const verb = () => (key === TRASH ? t('Move {0} item to the trash|Move {0} items to the trash', items - spared.size) : t('Correct {0} item|Correct {0} items', items - spared.size));
  /** @param {Item} item */
  const show = (item) => {
    const box = h('input', { type: 'checkbox', checked: true, 'aria-label': item.title });
    box.addEventListener('change', () => {
      spared[box.checked ? 'delete' : 'add'](item.id);
      fill(apply, verb()).disabled = spared.size === items;
    });
    return h('div', 'previewed', box, h('div', {},
      h('a', { href: itemLink(item), lang: item.language, target: '_blank' }, item.title),
      h('p', 'meta', item.source && h('span', 'source', item.source), h('span', {}, formatDay(item.date))),
      difference(item, action, value)));
  };
  const problem = h('p', { class: 'problem', role: 'alert' });
  const apply = button(verb(), async () => {
    try {
      const { changed, quarantined } = await run({ seen, except: [...spared] });
      await announce([key === TRASH ? t('{0} item was moved to the trash.|{0} items were moved to the trash.', changed) : t('{0} item was corrected.|{0} items were corrected.', changed),
        quarantined && t('The filter then quarantined {0}.', quarantined)].filter(Boolean).join(' '));
      scrollTo(0, 0);
    } catch (error) {
      if (!(error instanceof ApiError) || error.status !== 409) throw error;
      fill(problem, t('The hits have changed since this preview, so nothing was done. Press Preview again.'));
    }
  }, { class: 'button primary' });
  return section(t('Preview'),
    h('div', 'decision', h('div', {}, h('strong', {}, action.name, key !== TRASH && ` · ${value}`), h('p', 'quiet', t('Untick those to leave alone. Items that arrive later are not changed.')), problem), apply),
    await itemList({ q: query, view: `seen:${seen}`, sort: 'date' }, { show }));
}

/** @param {Change} change */
const describe = ({ command, assignments }) => (command === 'rm' ? t('Move to the trash') : h('code', {}, assignments));

/** @param {Change} change */
function undo(change) {
  ask(t('Undo'), h('p', {}, describe(change), ' · ', h('code', {}, change.query), ' · ', t('{0} item|{0} items', change.items)), t('Undo'), async () => {
    /** @type {Outcome} */
    const { changed, left } = await send('DELETE', `changes/${change.change}`);
    await announce([t('Undone for {0} item.|Undone for {0} items.', changed), left && t('{0} that changed again since kept the later value.', left)].filter(Boolean).join(' '));
  });
}

/** @param {Address} address @returns {Promise<Page>} */
export async function correctPage({ query: { q } }) {
  if (!mayEdit()) throw new ApiError(404, '');
  /** @type {{changes: Change[]}} */
  const { changes } = await get('changes');
  const shown = h('div');
  const choice = select('key', Object.fromEntries(Object.entries(actions()).map(([key, { name }]) => [key, name])), 'category');
  const valueField = field(t('New value'), 'value', { required: true, autocomplete: 'off' }, t('“none” empties a field. Separate names with semicolons.'));
  choice.addEventListener('change', () => {
    valueField.hidden = choice.value === TRASH;
    valueField.querySelector('input')?.toggleAttribute('disabled', valueField.hidden);
  });
  // A preview never stands under a form that says something else.
  let edits = 0;
  const asking = form([field(t('Query'), 'query', { value: q, type: 'search', required: true }), h('div', 'pair', labelled(t('Change'), choice), valueField)], t('Preview'), async ({ query, key, value = '' }) => {
    const mine = edits;
    const content = await preview(query, key, value.trim() || 'none');
    if (mine === edits) fill(shown, content);
  });
  asking.addEventListener('input', () => {
    edits++;
    fill(shown);
  });
  const title = t('Correct many items');
  const rows = changes.map((change) => [
    formatMoment(change.time), h('a', { href: link('search', { q: change.query }) }, change.query), describe(change), formatNumber(change.items), button(t('Undo'), () => undo(change)),
  ]);
  return {
    title,
    content: h('div', 'correct', heading(title, t('You see the items first, and can undo the change afterwards.')), asking, shown,
      rows.length > 0 && section(t('Earlier changes'), table([t('When'), t('Query'), t('Change'), t('Items'), ''], rows))),
  };
}
