// Builds this platform's installers in dist/. With --quick, builds only what the release tests run.
import { rmSync } from 'node:fs';
import { build } from 'electron-builder';
import { fallbackElectronConfig } from './fallback-electron.js';

async function buildInstallers(isQuick) {
  const config = { ...fallbackElectronConfig };
  let targets = {};
  if (isQuick) {
    process.env.ELECTRON_BUILDER_COMPRESSION_LEVEL = '1';
    targets = process.platform === 'linux' ? { linux: ['tar.gz'] } : { dir: true };
  } else if (fallbackElectronConfig) {
    console.error(
      'Building only the tar.gz: the tools for AppImage and deb have to be downloaded.',
    );
    // At the default compression level, gzip takes many minutes.
    process.env.ELECTRON_BUILDER_COMPRESSION_LEVEL = '3';
    targets = { linux: ['tar.gz'] };
  }
  rmSync('dist', { recursive: true, force: true });
  await build({ ...targets, config, publish: 'never' });
}

await buildInstallers(process.argv.includes('--quick'));
