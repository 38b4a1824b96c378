// A real server on a store of its own, and a real Chromium.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const PROGRAM = join(resolve(ROOT, process.env.NEWSFS_BUILD ?? 'build'), 'newsfs');

export const PASSWORD = 'correct horse';
export const DESKTOP = { viewport: { width: 1366, height: 860 } };
export const PHONE = { viewport: { width: 375, height: 740 }, isMobile: true, hasTouch: true };

export function newsfs(store, args, input) {
  return execFileSync(PROGRAM, ['--store', store, ...args], { input, encoding: 'utf8', stdio: 'pipe' });
}

export const addUser = (store, name, role) => newsfs(store, ['user', 'add', name, '--role', role, '--password-stdin'], PASSWORD);

export async function serve(store, address = '127.0.0.1:0') {
  const child = spawn(PROGRAM, ['--store', store, 'serve', '--listen', address], { stdio: ['ignore', 'pipe', 'inherit'] });
  const ended = once(child, 'exit');
  const [said] = await Promise.race([once(child.stdout, 'data'), ended]);
  const [url, setupUrl] = String(said).match(/http:\S+/g);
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
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic', '--autoplay-policy=no-user-gesture-required'] });
}

/** Its `faults` gather script errors and breaches of the content security policy. */
export async function openPage(browser, options) {
  const page = await (await browser.newContext({ locale: 'en-GB', ...options })).newPage();
  page.setDefaultTimeout(30_000);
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
