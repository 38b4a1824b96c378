// The quarantine and the trash.
import { get, mayEdit, send } from '../api.js';
import { h, link } from '../dom.js';
import { button, cutShort, section, table } from '../parts/controls.js';
import { confirmAction, showDialog } from '../parts/dialogs.js';
import { formatMoment, t } from '../words.js';

/**
 * Marks the words of the rules where they are spelled as in the rule. The filter also knows other spellings.
 * @param {string} text @param {string | null} rules lines such as "casino* (3)"
 */
function markHits(text, rules) {
  if (!rules) return text;
  const patterns = rules.split('\n').map((line) => line.replace(/\*? \(\d+\)$/, '').replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replaceAll(' ', '\\s+'));
  return text.split(new RegExp(`(${patterns.join('|')})`, 'i')).map((stretch, index) => (index % 2 ? h('mark', {}, stretch) : stretch));
}

/** @param {string} path @param {string | null} rules */
async function review(path, rules) {
  /** @type {Story} */
  const story = await get(path);
  /** @param {string | null} text */
  const lines = (text) => text?.split(/\n+/).map((line) => h('p', {}, markHits(line, rules)));
  showDialog(t('Read'), h('div', { class: 'prose', lang: story.language },
    h('h3', {}, markHits(story.title, rules)),
    lines([story.source, story.byline].filter(Boolean).join(' · ') || null),
    ['image', 'video'].includes(story.type) && h('img', { src: `api/${path}/picture`, alt: story.title, style: { 'max-width': '100%' } }),
    lines(story.body ?? story.abstract),
    story.comments && section(t('Comments'), lines(story.comments))));
}

/** @param {string} hold @param {string} releaseVerb @param {number} limit */
export async function heldTab(hold, releaseVerb, limit) {
  /** @type {{held: Held[], total: number}} */
  const { held: all, total } = await get(`held/${hold}`, { limit });
  const list = table([t('Id'), hold === 'trash' ? t('Headline') : t('Rules that matched'), t('Since'), ''], all.map(({ id, title, rules, since }) => {
    const path = `held/${hold}/${id}`;
    const name = `${id} · ${title ?? rules}`;
    return [h('code', {}, id), title ?? rules, formatMoment(since), h('div', 'actions',
      button(t('Read'), () => review(path, rules)),
      mayEdit() && [
        button(releaseVerb, () => confirmAction(releaseVerb, name, () => send('POST', `${path}/release`), t('Done: {0}', `${releaseVerb} ${id}`))),
        button(t('Delete'), () => confirmAction(t('Delete for good'), name, () => send('DELETE', path), t('Deleted.'))),
      ])];
  }));
  return [list, cutShort(all.length, total, () => location.assign(link(`admin/${hold}`, { limit: limit * 10 })))];
}
