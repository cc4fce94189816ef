import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';

const FAKE_OLLAMA_MODULE = new URL('fake-ollama.ts', import.meta.url);
const SERVE_CODE = `
  const { startFakeOllama } = await import(${JSON.stringify(FAKE_OLLAMA_MODULE)});
  await startFakeOllama({ models: [], port: Number(new URL(process.env.OLLAMA_HOST).port) });`;

/** Writes an `ollama` executable to `directory` that runs `code`; by default, a fake server. */
export async function installOllama(directory, code = SERVE_CODE) {
  await mkdir(directory, { recursive: true });
  const source = `#!${process.execPath}\n(async () => {${code}})();\n`;
  await writeFile(path.join(directory, 'ollama'), source, { mode: 0o755 });
}
