// Keeps the reader's own files, and answers from what was kept when the network is gone. The network
// always comes first, so that nothing hidden or outdated shows while the server can be reached.
// offline.js keeps the favourites.

// The build fills this in.
const BUILD = { version: '', files: [''] };

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const PATIENCE_MILLISECONDS = 8000;
const SHELL = `shell-${BUILD.version}`;

worker.addEventListener('install', (event) => {
  event.waitUntil(caches.open(SHELL).then((cache) => cache.addAll(BUILD.files)).then(() => worker.skipWaiting()));
});

async function dropOlderShells() {
  for (const name of await caches.keys()) if (name.startsWith('shell-') && name !== SHELL) await caches.delete(name);
  await worker.clients.claim();
}

worker.addEventListener('activate', (event) => event.waitUntil(dropOlderShells()));

/** A gateway's failure or a long silence counts as no network, if there is a copy to show. @param {Request} request */
async function answer(request) {
  const fetching = fetch(request).catch(() => Response.error());
  const kept = await caches.match(request.url.split('#')[0]);
  if (!kept) return fetching;
  /** @type {Response} */
  const response = await Promise.race([fetching, new Promise((resolve) => setTimeout(resolve, PATIENCE_MILLISECONDS, kept))]);
  return response.type === 'error' || [502, 504].includes(response.status) ? kept : response;
}

worker.addEventListener('fetch', (event) => {
  const { request } = event;
  if (request.method !== 'GET' || request.destination === 'video' || request.destination === 'audio') return;
  event.respondWith(answer(request));
});
