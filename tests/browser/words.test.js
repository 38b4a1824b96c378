import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'node:test';
import { chinese } from '../../src/http/reader/words-zh.js';
import { ROOT } from './harness.js';

describe('the Chinese words', () => {
  it('cover every text of the reader', () => {
    const files = ['', 'pages', 'parts'].flatMap((folder) => readdirSync(join(ROOT, 'src/http/reader', folder)).map((name) => join(ROOT, 'src/http/reader', folder, name)));
    const texts = files.filter((file) => file.endsWith('.js')).flatMap((file) => [...readFileSync(file, 'utf8').matchAll(/\bt\('([^']+)'/g)].map(([, text]) => text));
    assert.ok(texts.length > 100);
    assert.deepEqual(texts.filter((text) => !(text in chinese)), []);
  });
});
