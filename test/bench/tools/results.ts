import { readFileSync } from 'node:fs';

export function readJsonLines(file: string) {
  return readFileSync(file, 'utf8')
    .split('\n')
    .filter((line) => line.trim() !== '')
    .map((line) => JSON.parse(line));
}

/** Rows with equal keys belong to one run, which may have been resumed. */
export function getRunKey({ suite, model, variant, label, toolCount, contextWindow }): string {
  return JSON.stringify([suite, model, variant, label, toolCount, contextWindow]);
}
