// Favourites on two devices, and with a network that hangs.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { describe, it } from 'node:test';
import { DESKTOP, call, eventually, press, sees, serve, useSite, visit } from './harness.js';

describe('favourites', () => {
  const site = useSite(({ add }) => add(
    { title: 'Otters return to the canal', body: 'A pair was seen below the old lock at dawn.' },
    { title: 'Night trams return', body: 'The council brings back its night trams in May.' },
  ), { ...DESKTOP, serviceWorkers: 'allow' });
  const kept = (url) => site.page.evaluate(async (address) => (await caches.match(address))?.text(), url);

  it('follow another device, and can be toggled whatever it did', async () => {
    const { page } = site;
    const [otters, trams] = [site.first('otters').id, site.first('trams').id];
    await call(page, 'PUT', `favourites/${trams}`);
    await visit(page, 'search?q=trams');
    await page.waitForSelector('[aria-pressed=true]');
    await eventually(() => kept(`api/stories/${trams}`));
    await call(page, 'DELETE', `favourites/${trams}`);
    await press('Favourite', page);
    await page.waitForSelector('[aria-pressed=false]');

    await call(page, 'PUT', `favourites/${otters}`);
    await call(page, 'PUT', 'keywords', { q: 'beavers' });
    await visit(page, 'more');
    await eventually(async () => await kept(`api/stories/${otters}`) && (await kept('api/favourites')).includes('beavers'));
    assert.equal(await kept(`api/stories/${trams}`), undefined);
  });

  it('are read while the connection hangs, and the archive is back when it answers', async () => {
    const { page } = site;
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    const { host, port } = new URL(site.server.url);
    await site.server.stop();
    const sockets = [];
    const silent = createServer((socket) => sockets.push(socket.on('error', () => {}))).listen(port, '127.0.0.1');
    await once(silent, 'listening');
    try {
      await page.reload();
      await visit(page, 'search?q=trams');
      await sees('The archive cannot be reached', page);
      await visit(page, 'favourites');
      await sees('beavers', page);
      await page.getByRole('link', { name: 'Otters return' }).click();
      await page.locator('.story').getByText('below the old lock').waitFor();
    } finally {
      silent.close();
      for (const socket of sockets) socket.destroy();
    }
    site.server = await serve(site.store, host);
    await eventually(() => visit(page, 'search?q=trams').then(() => page.getByText('Night trams return').count()));
  });
});
