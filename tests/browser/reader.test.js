// What a reporter does in the reader, at desktop and phone widths.
import assert from 'node:assert/strict';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { before, describe, it } from 'node:test';
import { fillArchive } from './archive.js';
import { DESKTOP, PASSWORD, PHONE, logIn, openPage, serve, useSite, visit } from './harness.js';

for (const [width, options] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
  describe(`at ${width} width`, () => {
    const site = useSite(fillArchive, { ...options, serviceWorkers: width === 'desktop' ? 'allow' : 'block' });
    const { first } = site;
    let page;
    // For what no width bears on.
    const once = width === 'desktop' ? it : () => {};
    const press = (name, within = page) => within.getByRole('button', { name, exact: true }).click();
    const follow = (name) => page.getByRole('link', { name }).locator('visible=true').first().click();
    const sees = (text) => page.getByText(text).locator('visible=true').first().waitFor();
    const search = async (query) => {
      await page.fill('#query', query);
      await page.keyboard.press('Enter');
    };

    before(() => ({ page } = site));

    it('refuses a wrong password, then logs in to the page that was asked for', async () => {
      await page.context().clearCookies();
      await page.goto('about:blank');
      await page.goto(`${site.server.url}#/item/${first('ferry type:text').id}`);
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

    once('is worked by keyboard', async () => {
      await visit(page, 'search?q=ledger');
      const second = await page.locator('.card h3').nth(1).textContent();
      for (const key of 'jjjko') await page.keyboard.press(key);
      assert.equal(await page.textContent('.story h1'), second);
      for (const key of 'gp') await page.keyboard.press(key);
      await page.waitForSelector('.shelf');
      await page.keyboard.press('/');
      assert.equal(await page.evaluate(() => document.activeElement.id), 'query');
    });

    it('takes an application, which the admin approves, in Chinese and in the dark', async () => {
      const visitor = await openPage(site.browser, { ...options, locale: 'zh-CN', colorScheme: 'dark' });
      await visitor.goto(`${site.server.url}#/apply`);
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
      await logIn(visitor, site.server.url, '王芳');
      await visitor.getByRole('link', { name: '头条' }).waitFor();
      assert.equal(await visitor.$eval('html', (root) => getComputedStyle(root).colorScheme), 'dark');
      assert.equal(await visitor.locator('[data-section=admin]').count(), 0);
      await visitor.context().close();
    });

    once('keeps a bookmark readable with the server gone or a proxy failing, until logout', async () => {
      const { id } = first('ferries');
      await visit(page, 'search?q=ferries');
      await press('Favourite');
      await page.waitForSelector('[aria-pressed=true]');
      await page.evaluate(async (url) => {
        await navigator.serviceWorker.ready;
        while (!await caches.match(url)) await new Promise((later) => setTimeout(later, 50));
      }, `api/stories/${id}`);
      await site.server.stop();
      await page.reload();
      await sees('The archive cannot be reached');
      await follow('Favourites');
      await follow('Storm closes Sydney harbour');
      await sees('Divers will inspect the wharves');

      const proxy = createServer((_, response) => response.writeHead(502).end()).listen(new URL(site.server.url).port, '127.0.0.1');
      try {
        await page.reload();
        await sees('Divers will inspect the wharves');
      } finally {
        await new Promise((closed) => proxy.close(closed).closeAllConnections());
      }

      site.server = await serve(site.store, new URL(site.server.url).host);
      await visit(page, 'account');
      await Promise.all([page.waitForEvent('load'), press('Log out')]);
      assert.equal(await page.evaluate(() => caches.has('reader')), false);
      await logIn(page, site.server.url, 'rita');
      await visit(page, 'favourites');
      await sees('No favourites yet');
    });

    once('makes the admin of an empty archive from the printed link', async () => {
      const fresh = await serve(join(site.folder, 'empty'));
      try {
        await logIn(page, fresh.setupUrl, 'first');
        await sees('The archive is empty');
      } finally {
        await fresh.stop();
      }
    });
  });
}
