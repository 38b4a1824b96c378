// A small archive with something of every kind in it.
import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, addUser, ffmpeg } from './harness.js';

export const MARKUP = '<img src=x onerror="document.title=1"> & <b>bold</b>';

const word = (seed) => (seed * 2654435761).toString(36);

/** Rows that have no word in common but the first of their headlines. */
export const ledgers = (count, more = () => {}) => Array.from({ length: count }, (_, row) => ({
  title: `Ledger ${word(row + 1)}`, date: '2020-01-01', body: Array.from({ length: 40 }, (__, at) => word(100 * row + at + 99)).join(' '), ...more(row),
}));

export function fillArchive({ folder, store, run }) {
  const drop = join(folder, 'drop');
  cpSync(join(ROOT, 'docs/examples'), drop, { recursive: true });
  rmSync(join(drop, 'week.jsonl'));
  ffmpeg('testsrc2=s=640x360', '-frames:v', '1', join(drop, 'harbour-storm.jpg'));
  ffmpeg('testsrc2=s=320x180:d=12', '-f', 'lavfi', '-i', 'sine=330:d=12', '-preset', 'ultrafast', '-pix_fmt', 'yuv420p', join(drop, 'harbour-storm.mp4'));
  ffmpeg('sine=440:d=12,tremolo', join(drop, 'bell.flac'));
  const rows = [...ledgers(40), { title: `Tags ${MARKUP}`, body: `Markup ${'x'.repeat(200)}`, source: MARKUP, url: 'javascript:document.title=1' }];
  writeFileSync(join(drop, 'rows.jsonl'), rows.map((row) => JSON.stringify(row)).join('\n'));
  run('add', drop);
  addUser(store, 'rita', 'reader');
}
