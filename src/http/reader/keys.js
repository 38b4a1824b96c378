import { session } from './api.js';
import { h, link } from './dom.js';
import { showDialog } from './parts/dialogs.js';
import { main } from './router.js';
import { sections } from './shell.js';
import { t } from './words.js';

/** @param {number} step */
function move(step) {
  const links = [...main.querySelectorAll('a[data-stop]')];
  const card = document.activeElement?.closest('article, figure');
  const at = links.findIndex((anchor) => anchor === document.activeElement || card?.querySelector('a[data-stop]') === anchor);
  const next = at < 0 ? links.find((anchor) => anchor.getBoundingClientRect().top > 60) : links[at + step];
  if (!(next instanceof HTMLElement)) return;
  next.focus({ preventScroll: true });
  (next.closest('article, figure') ?? next).scrollIntoView({ block: 'nearest' });
}

/** Presses a control of the item in focus, or else of the story that is open. @param {string} selector */
function press(selector) {
  const control = (document.activeElement?.closest('article, figure') ?? main.querySelector('.story'))?.querySelector(selector);
  if (control instanceof HTMLElement) control.click();
}

/** @returns {[string, string, () => void][]} */
const shortcuts = () => [
  ['/', t('Search'), () => document.getElementById('query')?.focus()],
  ['j', t('Next item'), () => move(1)],
  ['k', t('Previous item'), () => move(-1)],
  ['o', t('Open'), () => press('a[data-stop]')],
  ['f', t('Favourite'), () => press('[data-favourite]')],
  ['v', t('Event'), () => press('a[href^="#/event/"]')],
  ['e', t('Correct'), () => press('[data-correct]')],
  ['u', t('Back'), () => history.back()],
  ['?', t('Keyboard shortcuts'), showShortcuts],
];

export function showShortcuts() {
  const places = sections().flat().filter(({ key }) => key).map(({ key, name }) => [`g ${key}`, name]);
  const rows = [...shortcuts(), ...places].map(([keys, name]) => h('div', {}, h('dt', {}, keys.split(' ').map((key) => h('kbd', {}, key))), h('dd', {}, name)));
  showDialog(t('Keyboard shortcuts'), h('dl', 'shortcuts', rows));
}

export function listenForKeys() {
  let previous = '';
  addEventListener('keydown', (event) => {
    const field = event.target instanceof Element && event.target.closest('input, textarea, select, dialog');
    if (field instanceof HTMLInputElement && event.key === 'Escape') main.focus({ preventScroll: true });
    if (field || !session.me || event.ctrlKey || event.metaKey || event.altKey) return;
    const place = previous === 'g' ? sections().flat().find(({ key }) => key === event.key) : undefined;
    const shortcut = shortcuts().find(([key]) => key === event.key);
    previous = event.key;
    if (place || shortcut) event.preventDefault();
    if (place) location.hash = link(place.path);
    else shortcut?.[2]();
  });
}
