// Writes out/NOTICES.txt: the licence of each package that the sources import, and of all that
// those depend on. The bundler's own list would miss workers, fonts and style sheets.
import { execSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';

const IMPORT = /(?:from |import[ (])'((?:@[\w.-]+\/)?\w[\w.-]*)['/]/g;
// Electron ships its own notices, and the others are used only at build time.
const NOT_BUNDLED = /^(electron$|vite$|typescript$|@types\/)/;

function listImportedPackages() {
  const sources = ['src', 'resources']
    .flatMap((directory) => readdirSync(directory, { recursive: true, withFileTypes: true }))
    .filter(({ name }) => /\.(tsx?|js|css)$/.test(name))
    .map(({ parentPath, name }) => readFileSync(path.join(parentPath, name), 'utf8'));
  return Array.from(sources.join('\n').matchAll(IMPORT), ([, name]) => name);
}

function listBundledPackages() {
  const installed = JSON.parse(execSync('npm query "*" --global=false', { maxBuffer: 2 ** 26 }));
  const byLocation = new Map(installed.map((entry) => [entry.location, entry]));
  const locations = new Set(listImportedPackages().map((name) => `node_modules/${name}`));
  const bundled = [];
  for (const location of locations) {
    const entry = byLocation.get(location);
    if (!entry || NOT_BUNDLED.test(entry.name)) continue;
    bundled.push(entry);
    for (const dependency of entry.to) locations.add(dependency);
  }
  return bundled.toSorted((a, b) => a.name.localeCompare(b.name, 'en'));
}

function formatNotice({ name, version, license, location }) {
  const texts = readdirSync(location, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|copying|notice)/i.test(entry.name))
    .map((file) => readFileSync(path.join(location, file.name), 'utf8').trim());
  return [`${name} ${version} (${license ?? 'see below'})`, ...texts].join('\n\n');
}

const sections = [
  'Satchel contains parts of these packages, each under its own licence.',
  ...new Set(listBundledPackages().map(formatNotice)),
  'unpdf contains PDF.js, copyright Mozilla Foundation, under the Apache License 2.0.',
];
writeFileSync('out/NOTICES.txt', `${sections.join(`\n\n${'-'.repeat(80)}\n`)}\n`);
