import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'node:test';
import { messages } from '../../src/http/reader/messages-zh.js';
import { chinese } from '../../src/http/reader/words-zh.js';
import { DESKTOP, ROOT, press, sees, useSite, visit } from './harness.js';

describe('the Chinese words', () => {
  it('cover every text of the reader', () => {
    const files = ['', 'pages', 'parts'].flatMap((folder) => readdirSync(join(ROOT, 'src/http/reader', folder)).map((name) => join(ROOT, 'src/http/reader', folder, name)));
    const texts = files.filter((file) => file.endsWith('.js')).flatMap((file) => [...readFileSync(file, 'utf8').matchAll(/\bt\('([^']+)'/g)].map(([, text]) => text));
    assert.ok(texts.length > 100);
    assert.deepEqual(texts.filter((text) => !(text in chinese)), []);
  });
});

describe('the Chinese messages', () => {
  it('fill in only what their English gives', () => {
    const holes = (text) => text.match(/\{\d\}/g) ?? [];
    assert.deepEqual(Object.entries(messages).filter(([english, text]) => holes(text).some((hole) => !holes(english).includes(hole))), []);
  });
});

describe('in Chinese', () => {
  const site = useSite(({ add }) => add(
    { title: 'Summit ends', body: 'The talks ended at noon.', people: ['Donald Trump'], places: ['China/Sichuan/Chengdu', 'Kenya'], organisations: ['World Health Organization'] },
    { title: 'Rain returns', body: 'Farmers are glad of it.', places: ['Japan'] },
  ), { ...DESKTOP, locale: 'zh-CN' });

  it('names are so on an item, in facets, chips and reports, and stay English for programs', async () => {
    const { page } = site;
    const { id } = site.first('summit');
    await visit(page, `item/${id}`);
    assert.match(await page.textContent('.facts'), /(?=.*特朗普)(?=.*中国 › 四川 › 成都)(?=.*世卫组织)/);
    const token = site.run('user', 'token', 'ada').trim();
    assert.deepEqual((await (await fetch(`${site.server.url}api/stories/${id}`, { headers: { Authorization: `Bearer ${token}` } })).json()).people, ['Donald Trump']);

    await visit(page, 'search');
    await page.locator('.facets').getByRole('link', { name: /^中国/ }).click();
    await sees('地点：中国', page);
    await visit(page, 'reports?by=country');
    await page.locator('table').getByRole('link', { name: '日本' }).click();
    await sees('地点：日本', page);
    await sees('Rain returns', page);
  });

  it('a place is corrected by its Chinese name', async () => {
    const { page } = site;
    await visit(page, `item/${site.first('summit').id}`);
    await press('更正', page);
    await page.fill('[name=places]', '肯尼亚；重庆');
    await press('保存', page);
    await sees('已更正。', page);
    assert.deepEqual(site.first('summit').places.map((place) => place.join('/')).sort(), ['China/Chongqing', 'Kenya']);
  });

  it('errors and the reasons for a rejection are so', async () => {
    const { page } = site;
    await visit(page, 'search?q=tone:words');
    await sees('tone: 后面应是负面、中性或正面，不能是“words”', page);
    await visit(page, 'upload');
    await page.setInputFiles('[type=file]', { name: 'rows.jsonl', mimeType: 'text/plain', buffer: Buffer.from('{"title": "One", "body": "Fine."}\n{"title": "Two", "stars": 9}\n{"title": "Three", "body": "Good."}\n[1]\n') });
    await page.locator('.reason').waitFor();
    assert.match(await page.textContent('.reason'), /第 4 行：该行不是 JSON 对象/);
    assert.doesNotMatch((await page.textContent('.reason')).replace(/rows\.jsonl|JSON|uploads\/ada/g, ''), /[a-z]/i);
  });
});
