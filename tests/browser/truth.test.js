// What the reader says has happened, and the place that it keeps.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'node:test';
import { ledgers } from './archive.js';
import { call, ffmpeg, press, sees, useSite, visit } from './harness.js';

const LANGUAGES = ['en', 'de', 'fr', 'es', 'it', 'nl', 'pt', 'sv'];
const STORY = { title: 'Bridge opens', body: 'The mayor cut the ribbon.\n\nIt cost four million.', people: ['Ann Lee'], category: 'politics/us congress', date: '2020-01-01' };

describe('the reader', () => {
  const site = useSite(({ add }) => add(
    ...ledgers(70, (row) => ({ source: `Paper ${row % 35}`, date: row ? `${2008 + row % 13}-0${1 + row % 7}-01` : undefined, places: [row % 10 ? 'Japan' : 'Kenya'], language: LANGUAGES[row % 8] })),
    STORY,
  ));
  const confirm = (name) => press(name, site.page.locator('dialog'));
  const column = async (number) => site.page.locator(`tbody td:nth-child(${number})`).allTextContents();

  it('gives every period of a report, and says where a list stops', async () => {
    const { page } = site;
    await visit(page, 'reports?by=month');
    const counts = (await column(2)).map(Number);
    assert.deepEqual([counts.length, counts.reduce((sum, count) => sum + count), counts.includes(0), (await column(1)).at(-1)], [149, 71, true, 'Undated']);

    await visit(page, 'reports?by=source');
    await sees('The first 30 are shown', page);
    const [download] = await Promise.all([page.waitForEvent('download'), page.getByRole('link', { name: 'CSV' }).click()]);
    assert.equal(readFileSync(await download.path(), 'utf8').match(/^Paper/gm).length, 35);
    await page.getByRole('link', { name: 'Show more' }).click();
    await page.locator('tbody tr').nth(35).waitFor();

    await visit(page, 'reports?by=country');
    await page.locator('.bars').getByRole('link', { name: /^Japan\s*63$/ }).click();
    await sees('63 items', page);
    await press('Show more', page.locator('.facets section', { hasText: 'Paper' }));
    await page.locator('.facets a', { hasText: 'Paper' }).nth(20).waitFor();

    await visit(page, '');
    assert.equal(await page.locator('.category-bar option').count(), 1 + LANGUAGES.length);
  });

  it('marks a corrected story with what changed, and changes only that', async () => {
    const { page } = site;
    const { id } = site.first('ribbon');
    await visit(page, `item/${id}`);
    await sees('Politics › US Congress', page);
    assert.equal(await page.locator('.corrected').count(), 0);
    await press('Correct', page);
    site.run('edit', id, 'people+=Bo Chen');
    await page.fill('[name=body]', STORY.body.replace('four', 'five'));
    await page.fill('[name=places]', 'Paris, Texas');
    await page.fill('[name=people]', 'Cy Ode');
    await confirm('Save');
    await press('Corrected by an editor', page);
    assert.deepEqual((await page.locator('dialog del').allTextContents()).sort(), ['Ann Lee', 'It cost four million.']);
    await page.keyboard.press('Escape');
    assert.deepEqual([site.first('ribbon').places, site.first('ribbon').people.sort()], [[['United States', 'Texas', 'Paris']], ['Bo Chen', 'Cy Ode']]);
  });

  it('shows what a merge takes in, and refuses the event itself', async () => {
    const { page } = site;
    const [own, other] = [site.first('ribbon'), site.first('ledger')];
    await visit(page, `event/${own.connector}`);
    await press('Merge', page);
    await page.fill('[name=other]', own.id);
    await confirm('Merge');
    await sees('That is this event.', page);
    await page.fill('[name=other]', other.id);
    await confirm('Merge');
    await sees(other.title, page.locator('dialog li'));
    await press('Merge', page.locator('dialog', { hasText: 'takes in' }));
    await sees('Merged.', page);
  });

  it('keeps one address for a subscription, through a renaming and until it ends', async () => {
    const { page } = site;
    await call(page, 'POST', 'subscriptions', { name: 'a/b', query: 'ribbon' });
    await visit(page, 'subscriptions');
    const takeAddress = async () => {
      const address = await page.inputValue('.secret');
      await page.keyboard.press('Escape');
      return address;
    };
    const status = async (address) => (await fetch(address)).status;
    await press('Atom feed', page);
    const first = await takeAddress();
    await press('Edit', page);
    await page.fill('dialog [name=name]', 'Bridges');
    await confirm('Save');
    await page.getByRole('link', { name: 'Bridges' }).waitFor();
    await press('Atom feed', page);
    await sees('A new one ends it.', page);
    assert.equal(await status(first), 200);
    await confirm('Make a new address');
    const second = await takeAddress();
    assert.deepEqual([await status(first), await status(second)], [401, 200]);
    await press('Unsubscribe', page);
    await confirm('Unsubscribe');
    await sees('No subscriptions yet', page);
    assert.equal(await status(second), 401);
  });

  it('comes back to the same link after a reload and a visit to the event, and has the facets a few Tabs away', async () => {
    const { page } = site;
    await visit(page, 'search?q=ledger');
    let tabs = 0;
    for (; tabs < 20 && !await page.evaluate(() => Boolean(document.activeElement.closest('.facets .bars'))); tabs++) await page.keyboard.press('Tab');
    assert.ok(tabs < 10, String(tabs));

    await page.locator('.card').last().scrollIntoViewIfNeeded();
    await page.locator('.card h3 a').nth(50).focus();
    const place = () => page.evaluate(() => [document.activeElement.textContent, Math.round(scrollY)]);
    const left = await place();
    await page.keyboard.press('Enter');
    await page.locator('.facts a[href^="#/event/"]').click();
    await page.waitForSelector('.timeline');
    await page.reload();
    await page.waitForSelector('main[aria-busy=false] .timeline');
    await page.goBack();
    await page.waitForSelector('main[aria-busy=false] .story');
    assert.match(await page.evaluate(() => document.activeElement.hash), /event/);
    await page.goBack();
    await page.waitForSelector('main[aria-busy=false] .results');
    assert.deepEqual(await place(), left);
    await page.reload();
    await page.waitForSelector('main[aria-busy=false] .results');
    assert.deepEqual(await place(), left);
  });

  it('never stretches the lead picture', async () => {
    const { page, folder } = site;
    for (const [name, size] of Object.entries({ cars: '1600x900', games: '300x200' })) {
      ffmpeg(`${name === 'cars' ? 'testsrc2' : 'mandelbrot'}=s=${size}`, '-frames:v', '1', join(folder, `${name}.jpg`));
      writeFileSync(join(folder, `${name}.json`), JSON.stringify({ title: `The ${name} show`, category: name, date: '2020-07-01' }));
      site.run('add', join(folder, `${name}.jpg`), join(folder, `${name}.json`));
      await visit(page, `?category=${name}`);
      const [shown, own] = await page.$eval('.lead img', (image) => image.decode().then(() => [image.width, image.naturalWidth]));
      assert.ok(shown <= own && shown >= Math.min(own, 500), `${shown} of ${own}`);
    }
  });
});
