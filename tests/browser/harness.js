// A real server on a store of its own, and a real Chromium.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { after, before } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import axe from 'axe-core';
import { chromium } from 'playwright-core';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const PROGRAM = join(resolve(ROOT, process.env.NEWSFS_BUILD ?? 'build'), 'newsfs');

export const PASSWORD = 'correct horse';
export const DESKTOP = { viewport: { width: 1366, height: 860 } };
export const PHONE = { viewport: { width: 320, height: 640 }, isMobile: true, hasTouch: true };

export function newsfs(store, args, input) {
  return execFileSync(PROGRAM, ['--store', store, ...args], { input, encoding: 'utf8', stdio: 'pipe' });
}

export const addUser = (store, name, role) => newsfs(store, ['user', 'add', name, '--role', role, '--password-stdin'], PASSWORD);

export const ffmpeg = (...args) => execFileSync('ffmpeg', ['-v', 'error', '-f', 'lavfi', '-i', ...args]);

export async function serve(store, address = '127.0.0.1:0', options = []) {
  const child = spawn(PROGRAM, ['--store', store, 'serve', '--listen', address, ...options], { stdio: ['ignore', 'pipe', 'inherit'] });
  const ended = once(child, 'exit');
  const [said] = await Promise.race([once(child.stdout, 'data'), ended]);
  const [url, setupUrl] = String(said).match(/https?:\S+/g);
  return {
    url,
    setupUrl,
    stop() {
      child.kill();
      return ended;
    },
  };
}

export function launch() {
  const executablePath = process.env.CHROMIUM ?? execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
  // Playwright turns off updates, metrics and background networking. With no names, nothing else can leave loopback either.
  const offline = '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1';
  return chromium.launch({ executablePath, args: [offline, '--no-proxy-server', '--disable-gpu', '--disable-quic', '--autoplay-policy=no-user-gesture-required'] });
}

/** Its `faults` gather script errors and breaches of the content security policy. */
export async function openPage(browser, options) {
  const page = await (await browser.newContext({ locale: 'en-GB', serviceWorkers: 'block', ...options })).newPage();
  page.setDefaultTimeout(90_000);
  // A message stays until the next one, so that a test which is held up cannot miss it.
  await page.context().addInitScript(() => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync('.toast { animation: none !important }');
    document.adoptedStyleSheets = [sheet];
  });
  page.faults = [];
  page.on('pageerror', (error) => page.faults.push(error.message));
  page.on('console', (message) => {
    if (message.type() === 'error' && !message.text().startsWith('Failed to load resource')) page.faults.push(message.text());
  });
  return page;
}

export async function logIn(page, url, name, password = PASSWORD) {
  await page.goto(url);
  await page.fill('[name=name]', name);
  await page.fill('[name=password]', password);
  await page.keyboard.press('Enter');
  await page.waitForSelector('.sections + main[aria-busy=false] .page:not(:has(.entrance))');
}

/** Goes to a page of the reader and waits until it is shown. */
export function visit(page, path) {
  return page.evaluate((hash) => new Promise((shown) => {
    addEventListener('pageshown', () => shown(), { once: true });
    if (location.hash === hash) dispatchEvent(new Event('hashchange'));
    else location.hash = hash;
  }), `#/${path}`);
}

export const press = (name, within) => within.getByRole('button', { name, exact: true }).first().click();
export const sees = (text, within) => within.getByText(text).locator('visible=true').first().waitFor();

/** What axe-core finds on the page as it is shown, and anything that makes it wider than the screen. */
export async function flaws(page) {
  if (!await page.evaluate(() => 'axe' in window)) await page.evaluate(axe.source);
  return page.evaluate(async (width) => {
    const { violations } = await window.axe.run({ resultTypes: ['violations'], preload: false });
    const found = violations.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 150)} ${nodes[0].failureSummary}`);
    const boxes = [document.documentElement, ...document.querySelectorAll('dialog[open]')];
    const cut = [...document.querySelectorAll('button, input, select')].filter((control) => control.getBoundingClientRect().right > width + 1);
    return [...found, ...boxes.some((box) => box.scrollWidth > width) ? ['too wide'] : [], ...cut.map((control) => `off the screen: ${control.name || control.textContent}`)];
  }, page.viewportSize().width);
}

/**
 * Gives the tests of a `describe` a folder, a store that `fill` has filled, a server, a browser, and a page on which the admin Ada
 * is logged in. `add` files rows, and `first` gives the first hit of a query.
 */
export function useSite(fill = () => {}, options = DESKTOP) {
  const site = {
    run: (...args) => newsfs(site.store, args),
    first: (query) => JSON.parse(site.run('search', '--json', '--limit', '1', query)),
    add(...rows) {
      writeFileSync(join(site.folder, 'rows.jsonl'), rows.map((row) => JSON.stringify(row)).join('\n'));
      site.run('add', join(site.folder, 'rows.jsonl'));
    },
  };
  before(async () => {
    site.folder = mkdtempSync(join(tmpdir(), 'newsfs-browser-'));
    site.store = join(site.folder, 'store');
    addUser(site.store, 'ada', 'admin');
    await fill(site);
    site.server = await serve(site.store);
    site.browser = await launch();
    site.page = await openPage(site.browser, options);
    await logIn(site.page, site.server.url, 'ada');
  });
  after(async () => {
    // A server that is left running would keep the test from ending.
    await Promise.resolve(site.browser?.close()).finally(() => site.server?.stop());
    rmSync(site.folder, { recursive: true });
    assert.deepEqual(site.page.faults, []);
  });
  return site;
}

/** Calls the API in the page's session, behind the page's back. */
export async function call(page, method, path, data) {
  const { csrf } = await (await page.request.get(new URL('api/me', page.url()).href)).json();
  const answer = await page.request.fetch(new URL(`api/${path}`, page.url()).href, { method, data, headers: { 'X-CSRF-Token': csrf }, failOnStatusCode: true });
  return answer.status() === 204 ? null : answer.json();
}

/** Waits until `check` gives something, and returns that. */
export async function eventually(check) {
  for (const end = Date.now() + 120_000; Date.now() < end; await sleep(100)) {
    const found = await check();
    if (found) return found;
  }
  throw new Error(`It never came true: ${check}`);
}
