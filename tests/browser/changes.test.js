// What the reader does when an action could hit the wrong thing, or things change behind the page.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { before, describe, it } from 'node:test';
import { DESKTOP, PASSWORD, addUser, ffmpeg, logIn, openPage, useSite, visit } from './harness.js';

describe('when things change behind the page', () => {
  const site = useSite(({ store }) => addUser(store, 'ed', 'editor'));
  const { add } = site;
  let page;
  const press = (name, within = page) => within.getByRole('button', { name, exact: true }).first().click();
  const sees = (text, within = page) => within.getByText(text).locator('visible=true').first().waitFor();
  const accounts = () => Object.fromEntries(site.run('user', 'list', '--json').trim().split('\n').map((line) => JSON.parse(line)).map((account) => [account.name, account]));

  before(() => ({ page } = site));

  it('takes a double click for one, and asks before it declines', async () => {
    for (const name of ['bo', 'cy']) await fetch(`${site.server.url}api/applications`, { method: 'POST', body: new URLSearchParams({ name, password: PASSWORD }) });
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

  it('approves no application but the one that it showed', async () => {
    const token = site.run('user', 'token', 'bo').trim();
    const apply = (megabytes) => fetch(`${site.server.url}api/me/application`, { method: 'POST', headers: { Authorization: `Bearer ${token}` }, body: new URLSearchParams({ megabytes }) });
    await apply(2048);
    await visit(page, 'admin/accounts');
    await apply(900_000);
    await press('Approve');
    await sees('The application has changed');
    await sees('878.9 GB');
    assert.equal(accounts().bo.quota_bytes, 2 ** 30);
  });

  it('sends only the field that was edited', async () => {
    await visit(page, 'admin/accounts');
    await press('Edit', page.locator('tr', { hasText: 'Editor' }));
    site.run('user', 'role', 'ed', 'reader');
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
    await visit(page, `item/${JSON.parse(site.run('search', '--json', 'observatory')).id}`);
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
    writeFileSync(join(site.folder, 'rules.txt'), 'casino*\n');
    site.run('config', 'set', 'filter.rules', join(site.folder, 'rules.txt'));
    ffmpeg('testsrc2=s=640x360', '-frames:v', '1', join(site.folder, 'pier.jpg'));
    writeFileSync(join(site.folder, 'pier.json'), JSON.stringify({ title: 'The pier at night', comments: 'Casino! Best casinos, my casino.' }));
    site.run('add', join(site.folder, 'pier.jpg'), join(site.folder, 'pier.json'));
    await visit(page, 'admin/quarantine');
    await press('Read');
    await page.waitForFunction(() => document.querySelector('dialog img')?.naturalWidth === 640);
    assert.deepEqual(await page.locator('dialog mark').allTextContents(), ['Casino', 'casino', 'casino']);
    await page.keyboard.press('Escape');
    await press('Release');
    await press('Release', page.locator('dialog'));
    await sees('Done: Release');
    assert.match(site.run('search', 'pier'), /The pier at night/);
  });

  it('shows a new role, and saves after another tab has changed the password', async () => {
    const first = await openPage(site.browser, DESKTOP);
    await logIn(first, site.server.url, 'ed ');
    site.run('user', 'role', 'ed', 'admin');
    await visit(first, 'search?q=otters');
    await first.waitForSelector('[data-section=admin]');

    const second = await first.context().newPage();
    await second.goto(`${site.server.url}#/account`);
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
