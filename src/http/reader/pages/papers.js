import { get } from '../api.js';
import { fill, h, link, term } from '../dom.js';
import { itemList } from '../parts/cards.js';
import { histogram } from '../parts/charts.js';
import { button, cutShort, deadEnd, heading } from '../parts/controls.js';
import { icon } from '../parts/icons.js';
import { t } from '../words.js';
import { editSubscription } from './subscriptions.js';

const MAX_PAPERS = 5000;
const SHOWN = 240;

/** @param {string} source @returns {Promise<Page>} */
async function paperPage(source) {
  const q = term('source', source);
  /** @type {[Facets, Child]} */
  const [facets, list] = await Promise.all([get('facets', { q, limit: 1 }), itemList({ q, sort: 'date' })]);
  return {
    title: source,
    isKept: true,
    content: [
      heading(source, t('{0} item|{0} items', facets.total), [
        h('a', { class: 'button', href: link('search', { q }) }, icon('search'), t('Search this paper')),
        button([icon('bell'), t('Subscribe')], () => editSubscription({ name: source.replaceAll('/', ' '), query: q })),
      ]),
      facets.date.length > 1 && histogram(facets.date, (key) => link('search', { q: facets.date.find((period) => period.key === key)?.query })),
      list,
    ],
  };
}

/** @param {Address} address @returns {Promise<Page>} */
export async function papersPage({ query }) {
  if (query.name) return paperPage(query.name);
  /** @type {Tag[]} */
  const papers = (await get('facets/source', { limit: MAX_PAPERS })).values;
  const title = t('Papers');
  if (!papers.length) return { title, content: deadEnd('paper', t('No papers yet'), t('Papers and sites are listed here once stories name them as their source.')) };

  const shelf = h('div', 'shelf');
  const filter = h('input', { type: 'search', placeholder: t('Find a paper'), 'aria-label': t('Find a paper') });
  const foot = h('div');
  const show = (limit = SHOWN) => {
    const found = papers.filter(({ name }) => name.toLowerCase().includes(filter.value.trim().toLowerCase()));
    fill(foot, cutShort(limit, found.length, () => show(limit * 4)));
    fill(shelf, found.slice(0, limit).map(({ key, name, count }) => h('a', { href: link('papers', { name: key }), 'data-stop': true }, h('strong', {}, name), h('span', 'quiet', t('{0} item|{0} items', count)))),
      !found.length && h('p', 'quiet', t('Nothing found')));
  };
  filter.addEventListener('input', () => show());
  show();
  return { title, isKept: true, content: [heading(title, t('{0} source|{0} sources', papers.length), filter), shelf, foot,
    papers.length === MAX_PAPERS && h('p', 'more', h('a', { class: 'button', href: link('reports', { by: 'source' }) }, t('These are the largest; a report has them all')))] };
}
