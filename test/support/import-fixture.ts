import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { strToU8, zipSync } from 'fflate';

export const linux = { platform: 'linux', home: '/home/me', env: {}, bundlesDirectory: '/bundles' };

/** Writes text, bytes or JSON below `directory` and returns the path. */
export async function writeFixtureFile(directory, name, content) {
  const file = path.join(directory, name);
  const isRaw = typeof content === 'string' || content instanceof Uint8Array;
  await mkdir(path.dirname(file), { recursive: true });
  await writeFile(file, isRaw ? content : JSON.stringify(content, null, 2));
  return file;
}

/** The bytes of a `.mcpb`. A file is its text, or its text and fflate's options. */
export function createBundleBytes(manifest = {}, files = {}) {
  const completeManifest = {
    manifest_version: '0.3',
    name: 'almanac',
    version: '1.0.0',
    description: 'Tides and sunsets',
    author: { name: 'Almanac project' },
    server: {
      type: 'node',
      entry_point: 'server/main.js',
      mcp_config: { command: 'node', args: ['${__dirname}/server/main.js'] },
    },
    ...manifest,
  };
  const all = { 'manifest.json': JSON.stringify(completeManifest), 'server/main.js': '', ...files };
  const entries = Object.entries(all).map(([name, file]) => {
    const [text, options = {}] = [file].flat();
    return [name, [strToU8(text), options]];
  });
  return zipSync(Object.fromEntries(entries));
}
