// What a reporter does in the reader, at desktop and phone widths.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, before, describe, it } from 'node:test';
import { chinese } from '../../src/http/reader/words-zh.js';
import { DESKTOP, PASSWORD, PHONE, ROOT, addUser, launch, logIn, newsfs, openPage, serve, visit } from './harness.js';

const MARKUP = '<img src=x onerror="document.title=1"> & <b>bold</b>';

const ffmpeg = (...args) => execFileSync('ffmpeg', ['-v', 'error', '-f', 'lavfi', '-i', ...args]);

function fillStore(folder) {
  const drop = join(folder, 'drop');
  cpSync(join(ROOT, 'docs/examples'), drop, { recursive: true });
  rmSync(join(drop, 'week.jsonl'));
  ffmpeg('testsrc2=s=640x360', '-frames:v', '1', join(drop, 'harbour-storm.jpg'));
  ffmpeg('testsrc2=s=320x180:d=12', '-f', 'lavfi', '-i', 'sine=330:d=12', '-preset', 'ultrafast', '-pix_fmt', 'yuv420p', join(drop, 'harbour-storm.mp4'));
  ffmpeg('sine=440:d=12,tremolo', join(drop, 'bell.flac'));
  const word = (seed) => (seed * 2654435761).toString(36);
  const rows = Array.from({ length: 40 }, (_, row) => ({
    title: `Ledger ${word(row + 1)}`, date: '2020-01-01', body: Array.from({ length: 40 }, (__, at) => word(100 * row + at + 99)).join(' '),
  }));
  rows.push({ title: `Tags ${MARKUP}`, body: `Markup ${'x'.repeat(200)}`, source: MARKUP, url: 'javascript:document.title=1' });
  writeFileSync(join(drop, 'rows.jsonl'), rows.map((row) => JSON.stringify(row)).join('\n'));
  const store = join(folder, 'store');
  newsfs(store, ['add', drop]);
  addUser(store, 'ada', 'admin');
  addUser(store, 'rita', 'reader');
  return store;
}

for (const [width, options] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
  describe(`at ${width} width`, () => {
    let folder, store, server, browser, page;
    const first = (query) => JSON.parse(newsfs(store, ['search', '--json', '--limit', '1', query]));
    const press = (name, within = page) => within.getByRole('button', { name, exact: true }).click();
    const follow = (name) => page.getByRole('link', { name }).locator('visible=true').first().click();
    const sees = (text) => page.getByText(text).locator('visible=true').first().waitFor();
    const search = async (query) => {
      await page.fill('#query', query);
      await page.keyboard.press('Enter');
    };

    before(async () => {
      folder = mkdtempSync(join(tmpdir(), 'newsfs-browser-'));
      store = fillStore(folder);
      server = await serve(store);
      browser = await launch();
      page = await openPage(browser, { ...options, serviceWorkers: 'allow' });
    });

    after(async () => {
      await browser?.close();
      await server?.stop();
      rmSync(folder, { recursive: true });
    });

    it('refuses a wrong password, then logs in to the page that was asked for', async () => {
      await page.goto(`${server.url}#/item/${first('ferry type:text').id}`);
      await page.fill('[name=name]', 'ada');
      await page.fill('[name=password]', 'not this one');
      await press('Log in');
      await sees('The name or the password is wrong');
      await page.fill('[name=password]', PASSWORD);
      await press('Log in');
      await sees('Divers will inspect the wharves');
    });

    it('searches in both languages, narrows by a facet and shows the three modes', async () => {
      await search('跨江大桥');
      assert.equal(await page.locator('.card h3 mark').first().textContent(), '跨江大桥');
      await search('ferries OR chess');
      await sees('2 items');
      if (width === 'phone') await page.click('.facets summary');
      await follow('Kenya');
      await sees('1 item');
      assert.equal(await page.inputValue('#query'), '(ferries OR chess) place:"/Kenya"');
      await follow('Document');
      assert.match(await page.textContent('.chapter .prose'), /Wanjiru/);
      await follow('Combined');
      await page.waitForSelector('.chapter .card');
      await search('stars:9');
      await sees('The query cannot be read');
      await search('zzzzqqq');
      await sees('Nothing found');
    });

    it('loads more on scrolling, and comes back to the same place', async () => {
      await visit(page, 'search?q=ledger');
      await page.locator('.card').last().scrollIntoViewIfNeeded();
      const last = page.locator('.card h3 a').nth(39);
      await last.scrollIntoViewIfNeeded();
      const place = await page.evaluate(() => scrollY);
      await last.click();
      await page.waitForSelector('.story');
      await page.goBack();
      await last.waitFor();
      assert.ok(Math.abs(await page.evaluate(() => scrollY) - place) < 100);
    });

    it('opens a story, its reprint and its event', async () => {
      await search('ferries');
      await follow('Storm closes Sydney harbour');
      await press('Changes');
      assert.match(await page.textContent('dialog del'), /Gales halt/);
      await page.keyboard.press('Escape');
      await follow('See the timeline');
      assert.match(await page.textContent('.reprints'), /Example Daily.*Example Post/);
      await page.waitForFunction(() => [...document.querySelectorAll('.tile img')].filter((image) => image.naturalWidth).length === 2);
    });

    for (const type of ['video', 'audio']) {
      it(`plays and seeks ${type}, and keeps the place at the other quality`, async () => {
        await page.evaluate(() => localStorage.removeItem('quality'));
        await visit(page, `item/${first(`type:${type}`).id}`);
        const playsPast = (second) => page.waitForFunction(([tag, time]) => document.querySelector(tag).currentTime > time, [type, second]);
        await page.$eval(type, (media) => media.play());
        await playsPast(0.2);
        const sought = await page.$eval(type, (media) => new Promise((done) => {
          media.pause();
          media.onseeked = () => done(media.currentTime);
          media.currentTime = 8;
        }));
        assert.equal(Math.round(sought), 8);
        await page.$eval(type, (media) => { media.playbackRate = 1.5; });
        await page.getByLabel('Quality').selectOption('normal');
        const resumed = await page.$eval(type, (media) => media.play().then(() => [media.currentSrc, media.currentTime, media.playbackRate]));
        assert.match(resumed[0], /normal\.mp[34]$/);
        assert.ok(resumed[1] > 7.5);
        assert.equal(resumed[2], 1.5);
        await playsPast(8.2);
      });
    }

    it('uploads by the picker and by a drop, and tells what became of each', async () => {
      await visit(page, 'upload');
      await page.setInputFiles('[type=file]', [
        { name: 'tram.txt', mimeType: 'text/plain', buffer: Buffer.from('Night trams return\n\nThe council brings back its night trams in May.') },
        { name: 'noise.bin', mimeType: 'application/octet-stream', buffer: Buffer.alloc(99, 1) },
      ]);
      const dataTransfer = await page.evaluateHandle(() => {
        const transfer = new DataTransfer();
        transfer.items.add(new File(['图书馆延长开放\n\n市图书馆从下周起每天开放到晚上十点。'], '图书馆.txt'));
        return transfer;
      });
      await page.dispatchEvent('main', 'drop', { dataTransfer });
      for (const text of ['Night trams return', '图书馆延长开放', 'Could not be read']) await sees(text);
      await page.locator('.done').nth(1).waitFor();
      await page.reload();
      await page.locator('tr', { hasText: 'noise.bin' }).getByText('Rejected').waitFor();
      await page.locator('tr', { hasText: 'tram.txt' }).getByRole('link', { name: 'Night trams return' }).waitFor();
    });

    it('lets an editor correct a story', async () => {
      await visit(page, `item/${first('schoolgirl').id}`);
      await press('Correct');
      await page.fill('[name=date]', 'some day');
      await press('Save');
      await page.waitForSelector('dialog .problem:not(:empty)');
      await page.fill('[name=date]', '2024-03-03');
      await page.selectOption('[name=stars]', '5');
      await press('Save');
      await page.waitForSelector('.story > header [aria-label="5 stars"]');
      assert.equal(first('schoolgirl').stars, 5);
    });

    it('subscribes from a search, and drills down in a report', async () => {
      await visit(page, 'search?q=ferries');
      await press('Subscribe');
      await press('Save', page.locator('dialog'));
      await sees('Unsubscribe');
      await visit(page, 'reports');
      await page.click('.histogram a[aria-label^="2024"]');
      await page.click('.histogram a[aria-label^="Mar 2024"]');
      await follow('2 Mar 2024');
      await sees('Storm closes Sydney harbour');
    });

    it('is worked by keyboard', async () => {
      await visit(page, 'search?q=ledger');
      const second = await page.locator('.card h3').nth(1).textContent();
      for (const key of 'jjjko') await page.keyboard.press(key);
      assert.equal(await page.textContent('.story h1'), second);
      for (const key of 'gp') await page.keyboard.press(key);
      await page.waitForSelector('.shelf');
      await page.keyboard.press('/');
      assert.equal(await page.evaluate(() => document.activeElement.id), 'query');
    });

    it('shows every page within the width, with news text as text', async () => {
      const { id, connector } = first('markup');
      const paths = ['', '?category=sports', 'search', 'search?q=markup', 'search?mode=combined', `event/${connector}`, 'papers', 'pictures',
        'reports?by=source', 'reports?kind=rising', 'reports?kind=tone', 'favourites', 'for-you', 'subscriptions', 'account', 'more',
        ...['', 'queue', 'quarantine', 'trash', 'sources', 'workers', 'accounts'].map((tab) => `admin/${tab}`), `item/${id}`];
      for (const path of paths) {
        await visit(page, path);
        assert.doesNotMatch(await page.title(), /did not work|Not found/, path);
        assert.ok(await page.evaluate(() => document.documentElement.scrollWidth) <= options.viewport.width, path);
        assert.equal(await page.locator('main b, img[src=x], [href^=javascript]').count(), 0, path);
      }
      assert.equal(await page.textContent('.story .source'), MARKUP);
      await visit(page, 'item/zzzzzz');
      await sees('Not found');
      assert.deepEqual(page.faults, []);
    });

    it('takes an application, which the admin approves, in Chinese and in the dark', async () => {
      const visitor = await openPage(browser, { ...options, locale: 'zh-CN', colorScheme: 'dark' });
      await visitor.goto(`${server.url}#/apply`);
      await visitor.fill('[name=name]', '王芳');
      await visitor.fill('[name=password]', PASSWORD);
      await press('提交申请', visitor);
      await visitor.waitForSelector('.notice');
      await visit(page, 'admin/accounts');
      await page.getByRole('link', { name: /^Accounts\s*1$/ }).waitFor();
      const box = await page.getByRole('button', { name: 'Decline' }).boundingBox();
      assert.ok(box.x + box.width <= options.viewport.width);
      await press('Approve');
      await page.getByRole('button', { name: 'Approve' }).waitFor({ state: 'detached' });
      await logIn(visitor, server.url, '王芳');
      await visitor.getByRole('link', { name: '头条' }).waitFor();
      assert.equal(await visitor.$eval('html', (root) => getComputedStyle(root).colorScheme), 'dark');
      assert.equal(await visitor.locator('[data-section=admin]').count(), 0);
      await visitor.context().close();
    });

    it('keeps a bookmark readable with the server gone or a proxy failing, until logout', async () => {
      const { id } = first('ferries');
      await visit(page, 'search?q=ferries');
      await press('Favourite');
      await page.waitForSelector('[aria-pressed=true]');
      await page.evaluate(async (url) => {
        await navigator.serviceWorker.ready;
        while (!await caches.match(url)) await new Promise((later) => setTimeout(later, 50));
      }, `api/stories/${id}`);
      await server.stop();
      await page.reload();
      await sees('The archive cannot be reached');
      await follow('Favourites');
      await follow('Storm closes Sydney harbour');
      await sees('Divers will inspect the wharves');

      const proxy = createServer((_, response) => response.writeHead(502).end()).listen(new URL(server.url).port, '127.0.0.1');
      try {
        await page.reload();
        await sees('Divers will inspect the wharves');
      } finally {
        await new Promise((closed) => proxy.close(closed).closeAllConnections());
      }

      server = await serve(store, new URL(server.url).host);
      await visit(page, 'account');
      await Promise.all([page.waitForEvent('load'), press('Log out')]);
      assert.equal(await page.evaluate(() => caches.has('reader')), false);
      await logIn(page, server.url, 'rita');
      await visit(page, 'favourites');
      await sees('No favourites yet');
    });

    it('makes the admin of an empty archive from the printed link', async () => {
      const fresh = await serve(join(folder, 'empty'));
      try {
        await logIn(page, fresh.setupUrl, 'first');
        await sees('The archive is empty');
      } finally {
        await fresh.stop();
      }
    });
  });
}

describe('when things change behind the page', () => {
  let folder, store, server, browser, page;
  const press = (name, within = page) => within.getByRole('button', { name, exact: true }).first().click();
  const sees = (text, within = page) => within.getByText(text).locator('visible=true').first().waitFor();
  const accounts = () => Object.fromEntries(newsfs(store, ['user', 'list', '--json']).trim().split('\n').map((line) => JSON.parse(line)).map((account) => [account.name, account]));
  const add = (...rows) => {
    writeFileSync(join(folder, 'rows.jsonl'), rows.map((row) => JSON.stringify(row)).join('\n'));
    newsfs(store, ['add', join(folder, 'rows.jsonl')]);
  };

  before(async () => {
    folder = mkdtempSync(join(tmpdir(), 'newsfs-browser-'));
    store = join(folder, 'store');
    addUser(store, 'ada', 'admin');
    addUser(store, 'ed', 'editor');
    server = await serve(store);
    browser = await launch();
    page = await openPage(browser, DESKTOP);
    await logIn(page, server.url, 'ada');
  });

  after(async () => {
    await browser?.close();
    await server?.stop();
    rmSync(folder, { recursive: true });
  });

  it('takes a double click for one, and asks before it declines', async () => {
    for (const name of ['bo', 'cy']) await fetch(`${server.url}api/applications`, { method: 'POST', body: new URLSearchParams({ name, password: PASSWORD }) });
    await visit(page, 'admin/accounts');
    await press('Approve');
    await sees('Approved: bo');
    await page.getByRole('button', { name: 'Approve' }).hover();
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    await press('Decline');
    await sees('cy · Account', page.locator('dialog'));
    assert.equal(accounts().cy.role, 'applicant');
    await press('Decline', page.locator('dialog'));
    await sees('Declined: cy');
    assert.deepEqual(Object.keys(accounts()), ['ada', 'bo', 'ed']);
  });

  it('sends only the field that was edited', async () => {
    await visit(page, 'admin/accounts');
    await press('Edit', page.locator('tr', { hasText: 'Editor' }));
    newsfs(store, ['user', 'role', 'ed', 'reader']);
    await page.fill('[name=megabytes]', '5');
    await press('Save');
    await sees('Saved.');
    assert.deepEqual([accounts().ed.role, accounts().ed.quota_bytes], ['reader', 5 * 2 ** 20]);
  });

  it('searches afresh for the same words, and marks as read only what it counted', async () => {
    await visit(page, 'subscriptions');
    await press('Subscribe');
    await page.fill('dialog [name=name]', '..');
    await page.fill('dialog [name=query]', 'otters');
    await press('Save');
    await sees('Unsubscribe');
    add({ title: 'Otters return to the canal', body: 'A pair was seen below the old lock at dawn.' });
    await visit(page, 'subscriptions');
    add({ title: 'Zoo names its otters', body: 'Children chose the names in a vote last week.' });
    await press('Mark all as read');
    await sees('Zoo names its otters');
    assert.equal(await page.locator('.card').count(), 1);

    await visit(page, 'search?q=otters');
    add({ title: 'Fish farm fences out otters', body: 'The owner says that he lost half of his trout.' });
    await page.press('#query', 'Enter');
    await sees('3 items');
  });

  it('separates the copy that was chosen, and shows each time with its zone', async () => {
    const body = 'The observatory on the ridge reopened on Friday with a new mirror, after two years of repairs paid for by a lottery fund and by gifts from amateurs.';
    add(...['One', 'Two', 'Three'].map((source, hour) => ({ source, title: 'Observatory reopens', body, date: `2024-03-01T1${hour}:00:00+05:30` })));
    await visit(page, `item/${JSON.parse(newsfs(store, ['search', '--json', 'observatory'])).id}`);
    await sees('10:00 UTC+5:30');
    await press('Changes');
    await sees('The text is the same.');
    await page.keyboard.press('Escape');
    await press('Separate the copies');
    await page.getByLabel(/^Three/).check();
    await press('Separate the copies', page.locator('dialog'));
    await sees('1 item was made.');
    assert.deepEqual(await page.locator('.versions strong').allTextContents(), ['One', 'Two']);
  });

  it('shows the hits and the picture of what is in quarantine, and asks before a release', async () => {
    writeFileSync(join(folder, 'rules.txt'), 'casino*\n');
    newsfs(store, ['config', 'set', 'filter.rules', join(folder, 'rules.txt')]);
    ffmpeg('testsrc2=s=640x360', '-frames:v', '1', join(folder, 'pier.jpg'));
    writeFileSync(join(folder, 'pier.json'), JSON.stringify({ title: 'The pier at night', comments: 'Casino! Best casinos, my casino.' }));
    newsfs(store, ['add', join(folder, 'pier.jpg'), join(folder, 'pier.json')]);
    await visit(page, 'admin/quarantine');
    await press('Read');
    await page.waitForFunction(() => document.querySelector('dialog img')?.naturalWidth === 640);
    assert.deepEqual(await page.locator('dialog mark').allTextContents(), ['Casino', 'casino', 'casino']);
    await page.keyboard.press('Escape');
    await press('Release');
    await press('Release', page.locator('dialog'));
    await sees('Done: Release');
    assert.match(newsfs(store, ['search', 'pier']), /The pier at night/);
  });

  it('shows a new role, and saves after another tab has changed the password', async () => {
    const first = await openPage(browser, DESKTOP);
    await logIn(first, server.url, 'ed ');
    newsfs(store, ['user', 'role', 'ed', 'admin']);
    await visit(first, 'search?q=otters');
    await first.waitForSelector('[data-section=admin]');

    const second = await first.context().newPage();
    await second.goto(`${server.url}#/account`);
    await press('Change password', second);
    await second.fill('[name=current]', PASSWORD);
    await second.fill('[name=password]', 'another one');
    await press('Save', second);
    await sees('Changed.', second);
    await press('Save', first);
    await sees('Saved among your favourites.', first);
    assert.deepEqual([...page.faults, ...first.faults], []);
  });
});

describe('the Chinese words', () => {
  it('cover every text of the reader', () => {
    const files = ['', 'pages', 'parts'].flatMap((folder) => readdirSync(join(ROOT, 'src/http/reader', folder)).map((name) => join(ROOT, 'src/http/reader', folder, name)));
    const texts = files.filter((file) => file.endsWith('.js')).flatMap((file) => [...readFileSync(file, 'utf8').matchAll(/\bt\('([^']+)'/g)].map(([, text]) => text));
    assert.ok(texts.length > 100);
    assert.deepEqual(texts.filter((text) => !(text in chinese)), []);
  });
});
