// An admin's daily work. The only feeds are on loopback, which the server refuses for an account.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, it } from 'node:test';
import { ledgers } from './archive.js';
import { DESKTOP, PASSWORD, addUser, call, eventually, logIn, openPage, press, sees, serve, useSite, visit } from './harness.js';

describe('an admin', () => {
  const site = useSite(({ store }) => addUser(store, 'rita', 'reader'));
  const confirm = (name) => press(name, site.page.locator('dialog'));

  it('imports, edits, polls and exports feeds', async () => {
    const { page, server } = site;
    await visit(page, 'admin/sources');
    const opml = `<opml><body><outline text="Local" xmlUrl="${server.url}feed"/><outline text="Old" xmlUrl="gopher://127.0.0.1/"/></body></opml>`;
    await page.setInputFiles('[type=file]', { name: 'feeds.opml', mimeType: 'text/xml', buffer: Buffer.from(opml) });
    await sees('1 added, 0 there already, 1 refused.', page.locator('dialog'));
    await page.keyboard.press('Escape');
    await visit(page, 'admin/sources');
    await sees('private or loopback', page.locator('table'));

    await press('Edit', page);
    await call(page, 'PATCH', 'feeds/1', { every: '2h' });
    await page.fill('dialog [name=name]', 'Nearby');
    await page.uncheck('[name=enclosures]');
    await confirm('Save');
    await sees('Saved.', page);
    const feed = () => JSON.parse(site.run('feed', 'list', '--json'));
    assert.deepEqual([feed().name, feed().every, feed().enclosures], ['Nearby', '2h', false]);

    await eventually(() => feed().next_poll);
    const { failures } = feed();
    await press('Poll now', page);
    await sees('Being polled: Nearby', page);
    await eventually(() => feed().failures > failures);

    const [download] = await Promise.all([page.waitForEvent('download'), page.getByRole('link', { name: 'Export OPML' }).click()]);
    assert.match(readFileSync(await download.path(), 'utf8'), /text="Nearby"/);
  });

  it('writes filter rules, applies them, and is told what waits and what is left out', async () => {
    const { page } = site;
    site.add(...ledgers(3));
    await visit(page, 'admin/filter');
    await page.fill('[name=rules]', 'casino, poker');
    await press('Save', page);
    await sees('line 1', page);
    await page.fill('[name=rules]', 'casino\nledger');
    await page.fill('[name=hits]', '1');
    await press('Save', page);
    await press('Apply to what is stored', page);
    await confirm('Apply to what is stored');
    await sees('3 items went to the quarantine.', page);
    await page.locator('.sections').getByRole('link', { name: /^Admin\s*3$/ }).waitFor();
    await visit(page, 'admin/quarantine?limit=2');
    await sees('2 of 3 are shown.', page);
    await press('Show more', page);
    await page.locator('tbody tr').nth(2).waitFor();

    await visit(page, 'admin/filter');
    await call(page, 'PATCH', 'filter', { rules: 'poker' });
    await page.fill('[name=rules]', 'casino');
    await press('Save', page);
    await sees('The rules have changed', page);
  });

  it('ends the login of a reader, who has cleared her rejected files', async () => {
    const { page } = site;
    const rita = await openPage(site.browser, DESKTOP);
    await logIn(rita, site.server.url, 'rita');
    await visit(rita, 'upload');
    await rita.setInputFiles('[type=file]', [1, 2].map((byte) => ({ name: `${byte}.bin`, mimeType: 'application/octet-stream', buffer: Buffer.alloc(99, byte) })));
    await press('Delete these 2', rita);
    await press('Delete for good', rita.locator('dialog'));
    await sees('Deleted.', rita);
    assert.equal((await call(rita, 'GET', 'me')).uploaded_bytes, 0);

    await visit(page, 'admin/accounts');
    await page.locator('tr', { hasText: 'rita' }).getByRole('link', { name: 'Tokens' }).click();
    await press('Revoke', page);
    await confirm('Revoke');
    await sees('Revoked.', page);
    await rita.reload();
    await sees('Apply for an account', rita);
  });

  it('lifts a lock-out with a new password', async () => {
    const { page, server } = site;
    const tryPassword = async (password) => (await fetch(`${server.url}api/login`, { method: 'POST', body: new URLSearchParams({ name: 'rita', password }) })).status;
    for (let guess = 0; guess < 5; guess++) await tryPassword('wrong');
    assert.equal(await tryPassword(PASSWORD), 429);
    await visit(page, 'admin/accounts');
    await press('Edit', page.locator('tr', { hasText: 'rita' }));
    await page.fill('[name=password]', 'a new password');
    await confirm('Save');
    await sees('Saved.', page);
    assert.equal(await tryPassword('a new password'), 200);
  });

  it('is shown no control that cannot work', async () => {
    site.run('config', 'set', 'http.applications', 'off');
    const readOnly = await serve(site.store, '127.0.0.1:0', ['--read-only']);
    try {
      const page = await openPage(site.browser, DESKTOP);
      await page.goto(`${readOnly.url}#/apply`);
      await page.getByRole('heading', { name: 'Log in' }).waitFor();
      assert.equal(await page.getByText('Apply').count(), 0);
      await logIn(page, readOnly.url, 'ada');
      for (const [tab, offered] of Object.entries({ quarantine: ['Read'], sources: [], filter: [] })) {
        await visit(page, `admin/${tab}`);
        assert.deepEqual([...new Set(await page.locator('main button').allTextContents())], offered);
      }
    } finally {
      await readOnly.stop();
    }
  });
});
