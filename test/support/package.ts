import path from 'node:path';
import { build } from 'electron-builder';
import { fallbackElectronConfig } from '../../scripts/fallback-electron.js';

/** Packages the project in `projectDir` for Linux, and returns the output directory. */
export async function packageApp(projectDir, output, config = {}) {
  await build({
    projectDir,
    linux: ['dir'],
    config: { ...fallbackElectronConfig, ...config, directories: { output } },
  });
  return path.join(output, 'linux-unpacked');
}
