// Keeps the reader's own files, and answers from what was kept when the network is gone. The network
// always comes first, so that nothing hidden or outdated shows while the server can be reached.
// offline.js keeps the favourites.

// The build fills this in.
const BUILD = { version: '', files: [''] };

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const PATIENCE_MILLISECONDS = 2000;
const PROBE_MILLISECONDS = 6000;
const SECOND_CHANCE_MILLISECONDS = 200;
const SHELL = `shell-${BUILD.version}`;

worker.addEventListener('install', (event) => {
  event.waitUntil(caches.open(SHELL).then((cache) => cache.addAll(BUILD.files)).then(() => worker.skipWaiting()));
});

async function dropOlderShells() {
  for (const name of await caches.keys()) if (name.startsWith('shell-') && name !== SHELL) await caches.delete(name);
  await worker.clients.claim();
}

worker.addEventListener('activate', (event) => event.waitUntil(dropOlderShells()));

/** @param {number} milliseconds */
const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** What a proxy answers in place of the server. 507 is the server's own. @param {Response} response */
const isFromGateway = ({ status }) => status >= 502 && status !== 507;

let isSilent = false;
/** @type {Promise<boolean> | undefined} */
let probing;

/** Asks for what takes the server no work, to tell a slow answer from none. */
function probe() {
  probing ??= fetch('sw.js', { method: 'HEAD', cache: 'no-store', signal: AbortSignal.timeout(PROBE_MILLISECONDS) })
    .then(() => false, () => true)
    .then((silent) => {
      probing = undefined;
      isSilent = silent;
      return silent;
    });
  return probing;
}

/** Gives up a request once the server is silent. If it was so before, the reader is hardly kept waiting again. @param {Request} request */
async function fetchUnlessSilent(request) {
  const control = new AbortController();
  let isAnswered = false;
  const watch = async () => {
    if (isSilent) await Promise.race([probe(), sleep(SECOND_CHANCE_MILLISECONDS)]);
    while (!isSilent && !isAnswered) {
      await sleep(PATIENCE_MILLISECONDS);
      if (!isAnswered) await probe();
    }
    if (!isAnswered) control.abort();
  };
  watch();
  const response = await fetch(request, { signal: control.signal }).catch(() => Response.error());
  isAnswered = true;
  return response;
}

/** @param {Request} request */
async function answer(request) {
  const response = await fetchUnlessSilent(request);
  const hasFailed = response.type === 'error' || isFromGateway(response);
  return (hasFailed && await caches.match(request.url.split('#')[0])) || response;
}

worker.addEventListener('fetch', (event) => {
  const { request } = event;
  if (request.method !== 'GET' || request.destination === 'video' || request.destination === 'audio') return;
  // Downloads are left to the browser.
  if (request.mode === 'navigate' && new URL(request.url).pathname !== '/') return;
  event.respondWith(answer(request));
});
