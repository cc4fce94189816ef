import { mkdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';

/** Copies `script` out of the app's archive, which Node cannot read, and returns its command line. */
export async function installExampleServer(script: string, dataDirectory: string): Promise<string> {
  const file = path.join(dataDirectory, 'examples', 'letter-counter.mjs');
  await mkdir(path.dirname(file), { recursive: true });
  await writeFile(file, await readFile(script));
  return `node "${file}"`;
}
