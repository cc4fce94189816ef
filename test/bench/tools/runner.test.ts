import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { isExpectedCall } from './bfcl-suite.ts';
import { startHttpServer } from './http.ts';
import { createReport, getWilsonInterval } from './report.ts';
import { readJsonLines } from './results.ts';

test('a run records model time, resumes from its output, and compares shared tasks', async () => {
  const directory = mkdtempSync(path.join(tmpdir(), 'satchel-bench-test-'));
  const fakeOllama = await startHttpServer(async (request, response) => {
    await json(request);
    const message = { role: 'assistant', content: 'Done. It is due on March 14.' };
    const metrics = {
      prompt_eval_count: 90,
      prompt_eval_duration: 2e9,
      eval_count: 7,
      eval_duration: 1e9,
    };
    response.end(JSON.stringify({ message, done: true, ...metrics }));
  });
  onTestFinished(async () => {
    await fakeOllama.close();
    rmSync(directory, { recursive: true, force: true });
  });
  const output = path.join(directory, 'results.jsonl');
  const runBenchmark = (limit: number) =>
    promisify(execFile)(
      process.execPath,
      [
        [path.join(import.meta.dirname, 'main.ts'), '--variant', 'baseline', '--model', 'fake'],
        ['--host', fakeOllama.url, '--workspace', path.join(directory, 'workspace')],
        ['--output', output, '--limit', String(limit)],
      ].flat(),
    );

  await runBenchmark(1);
  const { stdout } = await runBenchmark(3);

  expect(stdout).toBe('dev-02  multi-step  fail  3.0 s\ndev-03  multi-step  fail  3.0 s\n');
  const rows = readJsonLines(output);
  expect(rows.map(({ cacheState }) => cacheState)).toEqual(['cold', 'unknown', 'warm']);
  expect(rows[0]).toMatchObject({ isSolved: true, modelSeconds: 3, completionTokenCount: 7 });
  expect(rows[0].requests[0].body.options.num_thread).toBe(1);

  const satchelOutput = path.join(directory, 'satchel.jsonl');
  const satchelRows = rows
    .slice(0, 2)
    .map((row) => JSON.stringify({ ...row, variant: 'satchel', modelSeconds: 1.5 }));
  writeFileSync(satchelOutput, satchelRows.join('\n'));
  const report = createReport([output, satchelOutput]);
  expect(report).toContain('Comparison over the 2 tasks that both ran');
  expect(report).toContain('first right answer, host-reported s | 1.5 | 3.0 | 0.50 |');
  expect(report).toContain('- dev-02, turn 1 (done): "Done.');
});

test('getWilsonInterval matches the known interval for 5 of 20', () => {
  expect(getWilsonInterval(5, 20)).toEqual([expect.closeTo(0.112), expect.closeTo(0.469)]);
});

test('isExpectedCall allows listed values and omitted optional fields only', () => {
  const expectedCall = { forecast: { city: ['New York, NY'], unit: ['', 'celsius'] } };
  const checkArguments = (input) =>
    isExpectedCall({ name: 'forecast', arguments: input }, expectedCall);
  expect(checkArguments({ city: 'new york ny' })).toBe(true);
  expect(checkArguments({ city: 'New York, NY', unit: 'kelvin' })).toBe(false);
  expect(checkArguments({ city: 'New York, NY', days: 2 })).toBe(false);
  expect(checkArguments({ unit: 'celsius' })).toBe(false);
  expect(isExpectedCall(undefined, expectedCall)).toBe(false);
});
