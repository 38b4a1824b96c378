import { ApiError, get, refreshSession, session } from './api.js';
import { fill, link } from './dom.js';
import { listenForKeys } from './keys.js';
import { forgetFavourites, syncFavourites } from './offline.js';
import { accountPage } from './pages/account.js';
import { adminPage } from './pages/admin.js';
import { briefingPage } from './pages/briefing.js';
import { comparePage } from './pages/compare.js';
import { correctPage } from './pages/correct.js';
import { applyPage, loginPage, setupPage } from './pages/entrance.js';
import { eventPage } from './pages/event.js';
import { favouritesPage, forYouPage } from './pages/favourites.js';
import { frontPage } from './pages/front.js';
import { itemPage } from './pages/item.js';
import { papersPage } from './pages/papers.js';
import { picturesPage } from './pages/pictures.js';
import { reportsPage } from './pages/reports.js';
import { searchPage } from './pages/search.js';
import { subscriptionsPage } from './pages/subscriptions.js';
import { storyPage } from './pages/topic.js';
import { topicsPage } from './pages/topics.js';
import { acceptDrops, uploadPage } from './pages/upload.js';
import { ignoreDoubleClicks } from './parts/controls.js';
import { address, main, reload, useRoutes } from './router.js';
import { morePage, shell } from './shell.js';
import { applyTheme } from './theme.js';
import { language } from './words.js';

const pages = {
  '': frontPage,
  search: searchPage,
  item: itemPage,
  event: eventPage,
  story: storyPage,
  topics: topicsPage,
  briefing: briefingPage,
  compare: comparePage,
  correct: correctPage,
  papers: papersPage,
  pictures: picturesPage,
  reports: reportsPage,
  favourites: favouritesPage,
  'for-you': forYouPage,
  subscriptions: subscriptionsPage,
  upload: uploadPage,
  account: accountPage,
  admin: adminPage,
  more: morePage,
};

// Any other address asks for a login, and then shows its page.
const entrances = { ...Object.fromEntries(Object.keys(pages).map((name) => [name, loginPage])), apply: applyPage, setup: setupPage };

function showEntrance() {
  session.me = null;
  fill(document.body, main);
  return useRoutes(entrances);
}

async function start() {
  try {
    [session.me, session.schema, session.favourites] = await Promise.all([get('me'), get('fields'), get('favourites').then(({ ids }) => new Set(ids))]);
  } catch (error) {
    if (error instanceof ApiError && error.status === 401) await forgetFavourites();
    return showEntrance();
  }
  if (['apply', 'setup'].includes(address().parts[0])) history.replaceState(null, '', link(''));
  fill(document.body, shell());
  await useRoutes(pages);
  return syncFavourites();
}

/** Takes up what another tab, another device or an admin has changed. */
function catchUp() {
  if (session.me && !document.hidden) Promise.all([refreshSession(), syncFavourites()]).catch(() => {});
}

document.documentElement.lang = language === 'zh' ? 'zh-Hans' : 'en';
// The server then gives names and digests in this language, also to links and the service worker.
document.cookie = `newsfs_language=${language}; SameSite=Strict; Max-Age=31536000`;
applyTheme();
listenForKeys();
acceptDrops();
ignoreDoubleClicks();
addEventListener('hashchange', catchUp);
addEventListener('online', catchUp);
document.addEventListener('visibilitychange', catchUp);
addEventListener('rolechanged', () => {
  fill(document.body, shell());
  reload();
});
addEventListener('loggedin', () => forgetFavourites().then(start));
addEventListener('loggedout', () => {
  session.me = null;
  sessionStorage.clear();
  // Starting afresh leaves nothing of this reader in memory for the next.
  forgetFavourites().then(() => location.reload());
});
navigator.serviceWorker?.register('sw.js').catch(() => {});
start();
