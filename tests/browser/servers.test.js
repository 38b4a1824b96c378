// The reader with real company: TLS, nginx, Redis and a worker, and Firefox.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { after, before, describe, it } from 'node:test';
import { withFirefox } from './firefox.js';
import { DESKTOP, PASSWORD, PROGRAM, ROOT, eventually, ffmpeg, flaws, logIn, openPage, press, sees, serve, useSite, visit } from './harness.js';

const children = [];

function start(program, args) {
  const child = spawn(program, args, { stdio: 'ignore', env: { ...process.env, PATH: `${process.env.PATH}:/usr/sbin` } });
  children.push({ child, ended: once(child, 'exit') });
  return child;
}

function stopAll() {
  for (const { child } of children) child.kill();
  return Promise.all(children.splice(0).map(({ ended }) => ended));
}

/** For a server that cannot choose a port, and writes `pidFile` once it has one. Another program may take the port first. */
async function startOnFreePort(pidFile, startOn) {
  for (let tries = 0; tries < 5; tries++) {
    const holder = createServer().listen(0, '127.0.0.1');
    await once(holder, 'listening');
    const { port } = holder.address();
    await once(holder.close(), 'close');
    const child = startOn(port);
    await eventually(() => existsSync(pidFile) || child.exitCode !== null);
    if (child.exitCode === null) return port;
  }
  throw new Error(`No server wrote ${pidFile}`);
}

describe('with other servers and browsers', () => {
  // Before the site's own, which removes their folder.
  after(stopAll);
  const site = useSite(({ folder, run }) => {
    ffmpeg('testsrc2=s=320x180:d=12', '-f', 'lavfi', '-i', 'sine=330:d=12', '-preset', 'ultrafast', '-pix_fmt', 'yuv420p', join(folder, 'clip.mp4'));
    ffmpeg('sine=440:d=12,tremolo', join(folder, 'bell.flac'));
    run('add', join(folder, 'clip.mp4'), join(folder, 'bell.flac'));
    run('config', 'set', 'http.proxy', 'on');
  });
  const file = (name) => join(site.folder, name);

  before(() => execFileSync('openssl', ['req', '-x509', '-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-subj', '/CN=test',
    '-out', file('certificate.pem'), '-keyout', file('key.pem')], { stdio: 'ignore' }));

  async function worksOverTls(url, word) {
    const page = await openPage(site.browser, { ...DESKTOP, ignoreHTTPSErrors: true });
    await logIn(page, url, 'ada');
    const cookie = (await page.context().cookies()).find(({ name }) => name === 'newsfs_session');
    assert.deepEqual([cookie.secure, cookie.httpOnly], [true, true]);
    await visit(page, 'upload');
    await page.setInputFiles('[type=file]', { name: `${word}.txt`, mimeType: 'text/plain', buffer: Buffer.from(`News of ${word}\n\nAll about ${word}.`) });
    await page.locator('tr').getByRole('link', { name: `News of ${word}` }).waitFor();
    assert.ok((await page.evaluate(async () => (await fetch('api/digests/feed.xml')).text())).includes(`href="${url}api/items/`));
    await visit(page, 'account');
    await press('Log out', page);
    await page.waitForSelector('.entrance');
    assert.deepEqual(page.faults, []);
  }

  it('logs in, uploads and logs out over its own TLS', async () => {
    const secure = await serve(site.store, '127.0.0.1:0', ['--tls-cert', file('certificate.pem'), '--tls-key', file('key.pem')]);
    await worksOverTls(secure.url, 'otters').finally(() => secure.stop());
  });

  it('does the same behind nginx, set up as the manual says', async () => {
    const [, location] = readFileSync(join(ROOT, 'docs/reference/web.md'), 'utf8').match(/```nginx\n([^`]+)```/);
    const port = await startOnFreePort(file('nginx.pid'), (free) => {
      writeFileSync(file('nginx.conf'), `daemon off; master_process off; pid nginx.pid; events {}
        http { access_log off; ${['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((kind) => `${kind}_temp_path ${kind};`).join(' ')}
          server { listen 127.0.0.1:${free} ssl; ssl_certificate certificate.pem; ssl_certificate_key key.pem;
            ${location.replace('127.0.0.1:8080', new URL(site.server.url).host)} } }`);
      return start('nginx', ['-e', 'stderr', '-p', site.folder, '-c', file('nginx.conf')]);
    });
    await worksOverTls(`https://127.0.0.1:${port}/`, 'trams');
  });

  it('plays and seeks a clip and a recording in Firefox', () => withFirefox(file('firefox'), async (command) => {
    const run = (script, ...args) => command('ExecuteScript', { script: `return (${script})(...arguments)`, args });
    await command('Navigate', { url: site.server.url });
    await eventually(() => run(() => Boolean(document.querySelector('.entrance'))));
    await run((password) => {
      document.querySelector('[name=name]').value = 'ada';
      document.querySelector('[name=password]').value = password;
      document.querySelector('form').requestSubmit();
    }, PASSWORD);
    await eventually(() => run(() => Boolean(document.querySelector('.sections'))));
    for (const type of ['video', 'audio']) {
      await run((id) => { location.hash = `#/item/${id}?at=8`; }, site.first(`type:${type}`).id);
      await eventually(() => run((tag) => document.querySelector(tag)?.readyState >= 2, type));
      assert.equal(await run((tag) => Math.round(document.querySelector(tag).currentTime), type), 8);
      // Muted, since Firefox fails a recording on a machine with no sound device.
      await run((tag) => { Object.assign(document.querySelector(tag), { muted: true }).play(); }, type);
      await eventually(() => run((tag) => document.querySelector(tag).currentTime > 8.5, type));
      assert.deepEqual(await run((tag) => [document.querySelector(tag).error, document.querySelector(tag).videoWidth > 0], type), [null, type === 'video']);
    }
  }));

  it('shows the work that waits in Redis, and the worker that then does it', async () => {
    const { page } = site;
    const port = await startOnFreePort(file('redis.pid'),
      (free) => start('redis-server', ['--bind', '127.0.0.1', '--port', free, '--save', '', '--dir', site.folder, '--pidfile', file('redis.pid')]));
    const queue = `redis://127.0.0.1:${port}`;
    await site.server.stop();
    site.run('config', 'set', 'queue', queue);
    site.server = await serve(site.store);
    await page.goto(`${site.server.url}#/upload`);
    await page.setInputFiles('[type=file]', { name: 'owls.txt', mimeType: 'text/plain', buffer: Buffer.from('Owls nest in the tower\n\nThe bells are silent until June.') });
    await visit(page, 'admin/workers');
    await sees('Work is waiting, and no `newsfs worker` is running', page);
    await sees(`127.0.0.1:${port}`, page);
    const worker = start(PROGRAM, ['worker', '--queue', queue, '--processes', '1']);
    await sees(`:${worker.pid}`, page.locator('.section', { hasText: 'Jobs done' }));
    assert.deepEqual(await flaws(page), []);
    await visit(page, 'upload');
    await page.locator('tr').getByRole('link', { name: 'Owls nest in the tower' }).waitFor();
  });
});
