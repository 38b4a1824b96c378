// The items closest in meaning to one, outside its event, in its own language and in the other.
import { get } from '../api.js';
import { fill, h, link } from '../dom.js';
import { languageName, t } from '../words.js';
import { card } from './cards.js';
import { section } from './controls.js';

const LANGUAGES = ['en', 'zh'];
const SHOWN = 4;
const PATIENCE_MILLISECONDS = 200;

/** @param {Item} item @param {string} language */
async function closest(item, language) {
  const q = `like:${item.id} lang:${language} -connector:${item.connector}`;
  /** @type {{items: Item[], next: string | null}} */
  const { items, next } = await get('items', { q, limit: SHOWN });
  const title = language === item.language ? t('Related') : t('Related, in {0}', languageName(language));
  return items.length > 0 && section(title, items.map(card), next && h('p', 'more', h('a', { class: 'button', href: link('search', { q }) }, t('More like this'))));
}

/**
 * If they are slow to come, they fill in later, so that the item need not wait. Offline there are none.
 * @param {Item} item
 */
export async function relatedItems(item) {
  const element = h('div', { class: 'related', 'aria-busy': 'true' });
  const languages = [...LANGUAGES].sort((a, b) => Number(b === item.language) - Number(a === item.language));
  const loading = Promise.all(languages.map((language) => closest(item, language).catch(() => null))).then((sections) => {
    fill(element, sections).ariaBusy = 'false';
  });
  await Promise.race([loading, new Promise((resolve) => setTimeout(resolve, PATIENCE_MILLISECONDS))]);
  return element;
}
