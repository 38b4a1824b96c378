// Keeps the reader's own files, and answers from what was kept when the network is gone. The network
// always comes first, so that nothing hidden or outdated shows while the server can be reached.
// offline.js keeps the favourites.

// The build fills this in.
const BUILD = { version: '', files: [''] };

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const SHELL = `shell-${BUILD.version}`;

worker.addEventListener('install', (event) => {
  event.waitUntil(caches.open(SHELL).then((cache) => cache.addAll(BUILD.files)).then(() => worker.skipWaiting()));
});

async function dropOlderShells() {
  for (const name of await caches.keys()) if (name.startsWith('shell-') && name !== SHELL) await caches.delete(name);
  await worker.clients.claim();
}

worker.addEventListener('activate', (event) => event.waitUntil(dropOlderShells()));

worker.addEventListener('fetch', (event) => {
  const { request } = event;
  if (request.method !== 'GET' || request.destination === 'video' || request.destination === 'audio') return;
  event.respondWith(fetch(request).catch(async () => (await caches.match(request.url.split('#')[0])) ?? Response.error()));
});
