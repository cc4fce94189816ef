import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { expect, test } from '@playwright/test';
import { targets } from './fuzz-targets.ts';

for (const name of Object.keys(targets)) {
  test(`no input makes the reader of ${name} throw, hang or outgrow 256 MB`, () => {
    const args = ['--max-old-space-size=256', path.join(import.meta.dirname, 'fuzz.ts'), name];
    const { status, stdout, stderr } = spawnSync(process.execPath, args, {
      encoding: 'utf8',
      maxBuffer: 2 ** 26,
      timeout: 4 * 60_000,
    });
    const lastInput = stdout.trimEnd().split('\n').at(-1);
    expect(status, `${lastInput}\n${stderr.slice(-2000)}`).toBe(0);
  });
}
