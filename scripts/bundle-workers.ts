import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { Plugin } from 'vite';

const FILE_URL = /new URL\(['"]([\w./-]+\.(?:worker\.ts|wasm))['"], import\.meta\.url\)/g;

/**
 * Emits the worker or WebAssembly file that `new URL('…', import.meta.url)` refers to. Vite does
 * this only in builds for browsers.
 */
export const bundleWorkers: Plugin = {
  name: 'bundle-workers',
  apply: 'build',
  enforce: 'pre',
  // Vite's default is a path from the root of a web server.
  resolveFileUrl: ({ relativePath }) => JSON.stringify(relativePath),
  transform: {
    filter: { code: FILE_URL },
    handler(code, importer) {
      return code.replaceAll(FILE_URL, (_match, relativePath: string) => {
        const id = path.resolve(path.dirname(importer), relativePath);
        const referenceId = this.emitFile(
          id.endsWith('.wasm')
            ? { type: 'asset', name: path.basename(id), source: readFileSync(id) }
            : { type: 'chunk', id },
        );
        return `new URL(import.meta.ROLLUP_FILE_URL_${referenceId}, import.meta.url)`;
      });
    },
  },
};
