// Every page and dialog, held against axe-core and the width of the screen.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'node:test';
import { MARKUP, fillArchive } from './archive.js';
import { DESKTOP, PASSWORD, PHONE, call, flaws, logIn, openPage, sees, useSite, visit } from './harness.js';
import { chinese } from '../../src/http/reader/words-zh.js';

/** Each page's path, and the buttons on it that open a dialog. `first` gives the first hit of a query. */
const PAGES = (first) => [
  [''],
  ['?category=sports'],
  ['search'],
  ['search?q=markup', 'Subscribe'],
  ['search?q=place:Kenya&mode=document'],
  ['search?q=harbour&mode=combined'],
  ['search?q=zzzzqqq'],
  ['search?q=stars:9'],
  [`item/${first('markup').id}`],
  [`item/${first('ferries').id}`, 'Correct', 'Changes', 'Corrected by an editor', 'Separate the copies'],
  [`item/${first('type:image').id}`],
  [`item/${first('type:video').id}`],
  [`event/${first('ferries').connector}`, 'Merge', 'Split'],
  ['papers'],
  ['papers?name=Example Daily'],
  ['topics/place'],
  ['topics/place?name=Kenya', 'Export'],
  ['compare?q1=ferries&q2=markup'],
  ['briefing'],
  ['correct?q=ferries'],
  ['pictures'],
  ['reports'],
  ['reports?by=source'],
  ['reports?kind=rising'],
  ['reports?kind=tone'],
  ['favourites'],
  ['for-you'],
  ['subscriptions', 'Edit'],
  ['upload'],
  ['account', 'Change password', 'Keyboard shortcuts'],
  ['more'],
  ['admin'],
  ['admin/queue'],
  ['admin/quarantine', 'Read'],
  ['admin/filter'],
  ['admin/trash'],
  ['admin/sources', 'Add a feed'],
  ['admin/workers'],
  ['admin/accounts', 'Edit'],
  ['admin/accounts/1'],
];

const SCREENS = {
  'a desktop, light, in English': DESKTOP,
  'a phone, dark, in Chinese': { ...PHONE, colorScheme: 'dark', locale: 'zh-CN' },
};

describe('every page', () => {
  const site = useSite((made) => {
    fillArchive(made);
    writeFileSync(join(made.folder, 'rules.txt'), 'casino*\n');
    made.run('config', 'set', 'filter.rules', join(made.folder, 'rules.txt'));
    made.add({ title: 'Casino', body: 'Casinos and more casinos.' }, { title: 'A thrown-away story about nothing much', body: 'Rubbish.' });
    made.run('rm', made.first('rubbish').id);
    made.run('edit', made.first('ferries').id, 'people+=Ann Lee');
  });

  it('has something to show', async () => {
    const { page, server } = site;
    await fetch(`${server.url}api/applications`, { method: 'POST', body: new URLSearchParams({ name: 'bo', password: PASSWORD, note: 'From the night desk' }) });
    await call(page, 'POST', 'subscriptions', { name: 'Ferries', query: 'ferries' });
    await call(page, 'POST', 'feeds', { url: `${server.url}a/very/long/address/that/no/phone/could/show/on/one/line.xml`, name: 'Refused' });
    await call(page, 'PUT', 'keywords', { q: 'ferries' });
    await call(page, 'PUT', `favourites/${site.first('ferries').id}`);
    await call(page, 'POST', 'inbox?name=noise.bin', Buffer.alloc(99, 1));
    await visit(page, 'upload');
    await sees('Could not be read', page);
    await visit(page, `item/${site.first('markup').id}`);
    assert.equal(await page.textContent('.story .source'), MARKUP);
  });

  it('is checked by something that can fail', async () => {
    await site.page.$eval('h1', (heading) => { heading.style.cssText = 'color: #ddd; width: 200vw'; });
    assert.deepEqual((await flaws(site.page)).map((flaw) => flaw.split(':')[0]), ['color-contrast', 'too wide']);
  });

  for (const [screen, options] of Object.entries(SCREENS)) {
    it(`is accessible and fits on ${screen}, with news text as text`, async () => {
      const page = await openPage(site.browser, options);
      const found = [];
      const check = async (where) => found.push(...(await flaws(page)).map((flaw) => `${where}: ${flaw}`));
      for (const path of ['apply', 'setup/code', 'search']) {
        await page.goto('about:blank');
        await page.goto(`${site.server.url}#/${path}`);
        await page.waitForSelector('.entrance');
        await check(path);
      }
      await logIn(page, site.server.url, 'ada');
      for (const [path, ...dialogs] of PAGES(site.first)) {
        await visit(page, path.replaceAll(' ', '+'));
        assert.doesNotMatch(await page.title(), /did not work|Not found|未成功|未找到/, path);
        assert.equal(await page.locator('main b, img[src=x], [href^=javascript]').count(), 0, path);
        await check(path);
        for (const name of dialogs) {
          await page.getByRole('button', { name: options.locale ? chinese[name] : name, exact: true }).first().click();
          await page.waitForSelector('dialog[open]');
          await check(`${path}, ${name}`);
          await page.keyboard.press('Escape');
        }
      }
      await visit(page, 'item/zzzzzz');
      assert.match(await page.title(), /Not found|未找到/);
      await check('not found');
      assert.deepEqual([...found, ...page.faults], []);
    });
  }
});
