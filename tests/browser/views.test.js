// Topics, related items, comparisons, the briefing, downloads and corrections of many items.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'node:test';
import { flaws, press, sees, useSite, visit } from './harness.js';

const NARROW = { viewport: { width: 320, height: 700 }, isMobile: true, hasTouch: true };
const GOOD = 'won praise for an excellent, successful year, and was thanked for a wonderful recovery.';
const BAD = 'was accused of fraud and blamed for a terrible scandal, a failure that angered the victims.';

const word = (seed) => (seed * 2654435761).toString(36);

function report(number, more) {
  const words = Array.from({ length: 30 }, (_, at) => word(100 * number + at + 99)).join(' ');
  return { title: `Ledger ${word(number + 1)}`, body: `Ann Moss ${number % 3 ? GOOD : BAD} ${words}`, source: 'Gazette', ...more };
}

function fillStore(site) {
  const dates = ['2010-05-01', '2023-02-03', '2023-02-20', '2023-11-30', '2024-01-02'];
  site.add(
    ...Array.from({ length: 30 }, (_, number) => report(number, {
      date: dates[number % 5], people: ['Ann Moss'], organisations: number % 2 ? ['Acme Tools'] : ['Globex'], places: [number % 2 ? 'China/Sichuan/Chengdu' : 'Kenya'], event: `Matter ${number}`,
    })),
    report(30, { people: ['Ann Moss'], event: 'Another matter' }),
    { title: 'Central bank raises interest rates', date: '2024-02-01', body: 'The central bank raised interest rates to fight inflation, as prices and loans grew.' },
    { title: '央行加息应对通货膨胀', date: '2021-06-01', body: '中央银行提高利率以应对通货膨胀，物价和贷款都在上涨。' },
  );
}

describe('the views of a monitor, 320 pixels wide', () => {
  const site = useSite(fillStore, NARROW);
  const count = (query) => Number(site.run('search', '--count', query));
  const follow = (name) => site.page.getByRole('link', { name, exact: true }).locator('visible=true').first().click();
  const titled = (name) => site.page.getByRole('heading', { level: 1, name, exact: true }).waitFor();
  const isSound = async () => assert.deepEqual(await flaws(site.page), []);

  /** Every link that shows a number and leads to a search must find that many. */
  async function countsHold(selector) {
    const links = await site.page.locator(selector).evaluateAll((all) => all.map((each) => [each.hash, (each.querySelector('.count') ?? each).textContent]));
    assert.ok(links.length > 2);
    for (const [hash, shown] of links) assert.equal(count(new URLSearchParams(hash.split('?')[1]).get('q')), Number(shown), hash);
  }

  async function save(name) {
    const [download] = await Promise.all([site.page.waitForEvent('download'), site.page.getByRole('button', { name }).click()]);
    const path = join(site.folder, download.suggestedFilename());
    await download.saveAs(path);
    return path;
  }

  it('leads from an item to its person, whose counts are what pressing them gives', async () => {
    const { page } = site;
    await visit(page, `item/${site.first('org:Globex').id}`);
    await follow('Ann Moss');
    await titled('Ann Moss');
    await countsHold('.totals a, aside .bars a:not(.about)');
    await sees('1 undated item is not in the chart', page);
    await isSound();

    const events = new Set(site.run('search', '--json', '--limit', '99', 'person:Moss').trim().split('\n').map((line) => JSON.parse(line).connector)).size;
    await sees(`The weightiest 25 of ${events} events`, page);
    await press('Show more events', page);
    await page.locator('.moment').nth(events - 1).waitFor();
    assert.deepEqual(await page.locator('.timeline .day').allTextContents(), ['2024', '2023', '2010', 'Undated']);

    assert.equal(await page.locator('.columns a[tabindex="0"]').count(), 1);
    await page.locator('.columns a').first().press('ArrowRight');
    await sees(/^2023: 18 items/, page);
    await page.keyboard.press('Enter');
    await sees('Date: 2023', page);
    assert.equal(await page.textContent('.totals dd'), '18');
    await page.getByLabel('Choose a period').selectOption({ index: 1 });
    await sees('Date: Nov 2023', page);
    assert.equal(await page.textContent('.totals dd'), '6');
  });

  it('has a page for an organisation, for each level of a place, and for a story', async () => {
    const { page } = site;
    await visit(page, 'reports?by=organisation');
    await follow('About Globex');
    await titled('Globex');
    await visit(page, 'topics');
    await follow('Organisations');
    await page.getByRole('link', { name: 'Acme Tools 15 items' }).waitFor();
    await isSound();
    await page.getByRole('link', { name: 'Acme Tools 15 items' }).click();
    await follow('About China');
    await follow('About Sichuan');
    await titled('Sichuan');
    await page.locator('.kicker').getByRole('link', { name: 'China' }).waitFor();

    const events = ['2010', '2024'].map((year) => site.first(`date:${year} org:Globex`));
    site.run('story', 'split', ...events.map(({ connector }) => connector));
    await visit(page, `event/${events[0].connector}`);
    await page.getByRole('link', { name: /^Story: / }).click();
    await sees('2 events', page);
    assert.deepEqual(await page.locator('.moment h4').allTextContents(), events.map(({ title }) => title));
    await press('Rename', page);
    await page.fill('dialog input', 'The ledgers');
    await press('Save', page);
    await titled('The ledgers');
    await visit(page, 'topics/story');
    await page.getByRole('link', { name: 'The ledgers 2 items' }).waitFor();
    await visit(page, 'topics/person?name=Nobody');
    await sees('Not found', page);
  });

  it('shows related items in the other language', async () => {
    await visit(site.page, `item/${site.first('title:bank').id}`);
    await site.page.locator('section', { hasText: 'Related, in Chinese' }).getByText('央行加息应对通货膨胀').waitFor();
  });

  it('compares queries in one chart', async () => {
    const { page } = site;
    await visit(page, 'search?q=org:Globex');
    await follow('Compare');
    await page.getByLabel('Query 2').fill('org:"Acme Tools" OR inflation');
    await press('Compare', page);
    await page.locator('.plot g').nth(1).waitFor({ state: 'attached' });
    await page.getByRole('combobox', { name: 'Period' }).selectOption('2024');
    assert.deepEqual(await page.locator('.legend a').allTextContents(), ['3', '4']);
    await page.getByText('The figures').click();
    await page.waitForSelector('.by-period table');
    await countsHold('.legend a, td a');
    await isSound();
    assert.match(readFileSync(await save('CSV'), 'utf8'), /^org:Globex,2023,9,50/m);
    await visit(page, 'compare?q1=stars:9');
    await sees('The query cannot be read', page);
  });

  it('briefs on what is unread, and marks only that as read', async () => {
    const { page } = site;
    await visit(page, 'subscriptions');
    await press('Subscribe', page);
    await page.fill('dialog [name=name]', 'Wildlife');
    await page.fill('dialog [name=query]', 'otters');
    await press('Save', page);
    await sees('Unsubscribe', page);
    site.add({ title: 'Otters return to the canal', body: 'A pair was seen below the old lock at dawn.' },
      { title: 'Fish farm builds a fence', stars: 5, body: 'The owner says that otters took half of his trout.' });
    await visit(page, 'briefing');
    assert.deepEqual(await page.locator('.briefing h3').allTextContents(), ['Fish farm builds a fence', 'Otters return to the canal']);
    assert.deepEqual(await page.locator('.briefing .badge').allTextContents(), ['Wildlife', 'Wildlife']);
    await isSound();
    await visit(page, 'briefing?of=unread');
    site.add({ title: 'Zoo names its otters', body: 'Children chose the names in a vote last week.' });
    await press('Mark all as read', page);
    await sees('Zoo names its otters', page);
    assert.equal(await page.locator('.briefing li').count(), 1);
  });

  it('saves tables and a package, and says why it cannot', async () => {
    const { page } = site;
    await visit(page, 'search?q=org:Globex');
    await press('Export', page);
    await isSound();
    assert.equal(readFileSync(await save('CSV table'), 'utf8').match(/^.*Ledger/gm).length, 15);
    const members = (path) => execFileSync('python3', ['-m', 'zipfile', '-l', path], { encoding: 'utf8' });
    assert.match(members(await save('Excel workbook')), /xl\/workbook.xml/);
    assert.equal(members(await save('Package')).match(/news\/\S+_Ledger\S+\.txt/g).length, 15);
    await sees('Saved org-Globex-package.zip', page);
    await page.route('**/package.zip*', (route) => route.fulfill({ status: 507, json: { error: 'No room' } }));
    await page.getByRole('button', { name: 'Package' }).click();
    await sees('No room', page);
  });

  it('corrects just the hits that the preview showed, and takes that back', async () => {
    const { page } = site;
    await visit(page, 'search?q=org:Globex');
    await follow('Correct all');
    await page.getByLabel('Change').selectOption('people+');
    await page.getByLabel('New value').fill('Li Wei');
    await press('Preview', page);
    await page.locator('.previewed input').first().uncheck();
    await isSound();
    site.add(report(40, { organisations: ['Globex'] }));
    await press('Correct 14 items', page);
    await sees('14 items were corrected.', page);
    assert.deepEqual([count('person:"Li Wei"'), count('org:Globex')], [14, 16]);
    await press('Undo', page);
    await press('Undo', page.locator('dialog'));
    await sees('Undone for 14 items.', page);
    assert.equal(count('person:"Li Wei"'), 0);

    await page.getByLabel('Change').selectOption('trash');
    await press('Preview', page);
    await sees('Move 16 items to the trash', page);
    site.run('edit', site.first('title:bank').id, 'organisations+=Globex');
    await press('Move 16 items to the trash', page);
    await sees('The hits have changed since this preview', page);
    assert.equal(count('org:Globex'), 17);
  });
});

describe('the player', () => {
  const LINES = ['Good evening.', 'The <b>pier</b> is shut.', 'Gales are due by Friday.'];
  const site = useSite(({ folder, run }) => {
    const source = (filter) => ['-f', 'lavfi', '-i', filter];
    execFileSync('ffmpeg', ['-v', 'error', ...source('testsrc2=s=160x90:d=30:r=2'), ...source('sine=330:d=30'), '-preset', 'ultrafast', '-pix_fmt', 'yuv420p',
      '-metadata', 'title=The late news', '-metadata', 'description=A bulletin from the coast.', join(folder, 'news.mp4')]);
    writeFileSync(join(folder, 'news.srt'), LINES.map((line, at) => `${at + 1}\n00:00:${at}1,000 --> 00:00:${at}9,000\n${line}\n`).join('\n'));
    run('add', join(folder, 'news.mp4'), join(folder, 'news.srt'));
  }, NARROW);
  const video = (property) => site.page.locator('video').evaluate((element, name) => element[name], property);
  const isAt = (second) => site.page.waitForFunction((wanted) => document.querySelector('video')?.readyState && document.querySelector('video').currentTime === wanted, second);

  it('opens a hit at its moment in every mode', async () => {
    for (const mode of ['list', 'document', 'combined', 'briefing']) {
      await visit(site.page, `search?q=gales&mode=${mode}`);
      await site.page.locator('a[data-stop]').click();
      await isAt(21);
      await site.page.locator('.transcript [aria-current]', { hasText: LINES[2] }).waitFor();
    }
  });

  it('seeks to a line, shows subtitles, and keeps the speed at the other quality', async () => {
    const { page } = site;
    await visit(page, `item/${site.first('gales').id}`);
    await page.getByRole('button', { name: '0:01 Good evening.' }).focus();
    assert.equal(await page.textContent('.story .prose'), 'A bulletin from the coast.');
    assert.deepEqual(await flaws(page), []);
    // Held still, so that the place can be read.
    await page.locator('video').evaluate((element) => Object.assign(element, { play: async () => {} }));
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('Enter');
    await isAt(11);

    await press('Subtitles', page);
    await page.getByLabel('Speed').selectOption('1.5');
    await page.getByLabel('Quality').selectOption('normal');
    await page.waitForFunction(() => document.querySelector('video').currentSrc.endsWith('normal.mp4'));
    await isAt(11);
    assert.equal(await video('playbackRate'), 1.5);
    assert.equal(await page.locator('video').evaluate(({ textTracks }) => textTracks[0].mode), 'showing');

    await page.getByLabel('Find in the transcript').fill('PIER');
    assert.deepEqual(await page.locator('.transcript li button:visible span').allTextContents(), ['The pier is shut.']);
  });
});
