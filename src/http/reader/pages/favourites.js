// What a reader has chosen, and what their reading suggests.
import { get, send } from '../api.js';
import { h, link, term } from '../dom.js';
import { FAVOURITES_PAGE, syncFavourites } from '../offline.js';
import { itemList } from '../parts/cards.js';
import { button, emptyState, heading, section } from '../parts/controls.js';
import { announce, confirmAction } from '../parts/dialogs.js';
import { icon } from '../parts/icons.js';
import { topicLink } from '../parts/topics.js';
import { categoryName, t } from '../words.js';

const INTERESTS = 12;

/** @param {string} q */
function keywordChip(q) {
  const remove = () => confirmAction(t('Remove'), q, () => send('DELETE', 'keywords', { q }).then(syncFavourites), t('Removed.'));
  return h('span', 'chip', h('a', { href: link('search', { q }) }, q), button(icon('cross'), remove, { class: 'bare', 'aria-label': t('Remove') }));
}

/** @returns {Promise<Page>} */
export async function favouritesPage() {
  const empty = emptyState('bookmark', t('No favourites yet'), t('Press the bookmark beside a story, or the F key, to keep it here.'));
  const [{ keywords }, list] = await Promise.all([get('favourites'), itemList(FAVOURITES_PAGE, { empty })]);
  return {
    title: t('Favourites'),
    content: [
      heading(t('Favourites'), 'caches' in window && t('They are kept on this device too, so you can read them offline.')),
      keywords.length > 0 && section(t('Saved searches'), h('div', 'chips', keywords.map(keywordChip))),
      list,
    ],
  };
}

/** @returns {Promise<Page>} */
export async function forYouPage() {
  /** @type {Habits} */
  const habits = await get('habits');
  const empty = habits.on
    ? emptyState('compass', t('Nothing to suggest yet'), t('Read a few stories, and others like them will appear here.'))
    : emptyState('compass', t('Suggestions are off'), t('Nothing that you read is remembered.'));
  const forget = () => confirmAction(t('Forget my reading'), t('Your history and the interests drawn from it are removed.'), () => send('DELETE', 'habits'), t('Deleted.'));
  const interests = habits.preferences.slice(0, INTERESTS).map(({ kind, name }) => h('a', { class: 'chip', href: topicLink(kind, name) ?? link('search', { q: term(kind, name) }) }, kind === 'category' ? categoryName(name) : name));
  return {
    title: t('For you'),
    isKept: true,
    content: [
      heading(t('For you'), t('Chosen by what you have read. Nobody else sees your history.'), [
        button(habits.on ? t('Turn off') : t('Turn on'), () => send('PUT', 'habits', { on: !habits.on }).then(() => announce(t('Saved.')))),
        button(t('Forget my reading'), forget),
      ]),
      interests.length > 0 && h('div', 'chips', interests),
      await itemList({ view: 'for-you' }, { empty }),
    ],
  };
}
