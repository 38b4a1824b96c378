// What surrounds every page: the search box, and the sections as a side column or a phone's tabs.
import { get, session } from './api.js';
import { fill, h, link } from './dom.js';
import { badge, brand, heading } from './parts/controls.js';
import { icon } from './parts/icons.js';
import { address, go, main } from './router.js';
import { t } from './words.js';

/** @typedef {{path: string, name: string, icon: string, key?: string, isTab?: boolean}} Section */

const PENDING_MILLISECONDS = 30_000;

/** What waits for an admin's decision, as last asked. */
const pending = { count: 0, askedAt: -Infinity };

/** @returns {Section[][]} */
export function sections() {
  return [
    [
      { path: '', name: t('Front page'), icon: 'home', key: 'h', isTab: true },
      { path: 'search', name: t('Search'), icon: 'search', key: 'a', isTab: true },
      { path: 'topics', name: t('Topics'), icon: 'tag', key: 't' },
      { path: 'papers', name: t('Papers'), icon: 'paper', key: 'p' },
      { path: 'pictures', name: t('Hot pictures'), icon: 'image', key: 'i' },
      { path: 'reports', name: t('Reports'), icon: 'chart', key: 'r' },
      { path: 'compare', name: t('Compare'), icon: 'lines', key: 'c' },
    ],
    [
      { path: 'briefing', name: t('Briefing'), icon: 'list', key: 'b' },
      { path: 'for-you', name: t('For you'), icon: 'compass', key: 'y' },
      { path: 'favourites', name: t('Favourites'), icon: 'bookmark', key: 'f', isTab: true },
      { path: 'subscriptions', name: t('Subscriptions'), icon: 'bell', key: 's', isTab: true },
    ],
    [
      ...(session.me?.read_only ? [] : [{ path: 'upload', name: t('Upload'), icon: 'upload', key: 'u' }]),
      ...(session.me?.role === 'admin' ? [{ path: 'admin', name: t('Admin'), icon: 'sliders' }] : []),
      { path: 'account', name: t('Account'), icon: 'person' },
    ],
  ];
}

/** @param {Section} section */
const sectionLink = (section) => h('a', { href: link(section.path), 'data-section': section.path }, icon(section.icon), h('span', {}, section.name),
  ['admin', 'more'].includes(section.path) && h('span', 'pending'));

function markPending() {
  for (const mark of document.querySelectorAll('.pending')) fill(mark, session.me?.role === 'admin' && badge(pending.count));
}

/** @returns {Promise<Pending>} */
export async function askPending() {
  pending.askedAt = performance.now();
  const counts = await get('pending');
  pending.count = counts.applications + counts.quarantined + counts.incomplete;
  markPending();
  return counts;
}

const sectionGroups = () => sections().map((group) => h('div', 'group', group.map(sectionLink)));

function searchForm() {
  const box = h('input', {
    id: 'query', type: 'search', enterkeyhint: 'search', autocomplete: 'off', maxlength: 1000,
    'aria-label': t('Search'), placeholder: t('Search the archive'),
  });
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    go(link('search', { q: box.value.trim() }));
  };
  return h('form', { role: 'search', onsubmit }, icon('search'), box, h('kbd', {}, '/'));
}

export function shell() {
  const tabs = [...sections().flat().filter((section) => section.isTab), { path: 'more', name: t('More'), icon: 'menu' }];
  return [
    h('header', 'masthead', h('button', { class: 'skip button', onclick: () => main.focus() }, t('Skip to the content')),
      h('a', { href: link(''), 'aria-label': 'newsfs' }, brand()), searchForm()),
    h('nav', { class: 'sections', 'aria-label': t('Sections') }, sectionGroups()),
    main,
    h('nav', { class: 'tab-bar', 'aria-label': t('Sections') }, tabs.map(sectionLink)),
  ];
}

/** @returns {Promise<Page>} */
export async function morePage() {
  return { title: t('More'), content: [heading(t('More')), h('nav', { class: 'menu', 'aria-label': t('More') }, sectionGroups())] };
}

addEventListener('pageshown', () => {
  const { parts, query } = address();
  for (const anchor of document.querySelectorAll('[data-section]')) {
    anchor.ariaCurrent = anchor.getAttribute('data-section') === parts[0] ? 'page' : null;
  }
  markPending();
  if (session.me?.role === 'admin' && performance.now() - pending.askedAt > PENDING_MILLISECONDS) askPending().catch(() => {});
  const box = document.getElementById('query');
  if (box instanceof HTMLInputElement && !['item', 'event'].includes(parts[0])) box.value = parts[0] === 'search' ? query.q ?? '' : '';
});
