import { link } from '../dom.js';
import { itemList, tile } from '../parts/cards.js';
import { emptyState, heading, tabs } from '../parts/controls.js';
import { t } from '../words.js';

/** @param {Address} address @returns {Promise<Page>} */
export async function picturesPage({ query: { type = '' } }) {
  const kinds = { '': t('Hot pictures'), image: t('All pictures'), video: t('Video'), audio: t('Audio') };
  const empty = emptyState('image', t('Nothing here yet'), t('Drop articles, photos, recordings or clips anywhere on this page.'));
  // Until some picture has been opened or found, the newest stand in.
  const hot = type ? null : await itemList({ view: 'hot-pictures' }, { kind: 'tiles', show: tile });
  const list = hot ?? await itemList({ q: `type:${type || 'image'}`, sort: 'date' }, { kind: 'tiles', show: tile, empty });
  return {
    title: t('Hot pictures'),
    isKept: true,
    content: [
      heading(t('Pictures, sound and video'), hot && t('The pictures most opened and found lately.')),
      tabs('tabs', t('Type'), Object.entries(kinds).map(([key, name]) => ({ name, href: link('pictures', { type: key }), isCurrent: key === type }))),
      list,
    ],
  };
}
