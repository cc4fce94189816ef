import { createWriteStream } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import type { Entry, ZipFile } from 'yauzl';
import { AppError } from '../../../shared/errors.ts';
import type { BundleInfo } from '../../../shared/server-candidates.ts';
import { computeFileDigest } from '../../system/digest.ts';

export const MAX_BUNDLE_MEGABYTES = 1024;
const MAX_FILES = 100_000;
const MAX_MANIFEST_BYTES = 2 ** 20;
const FILE_TYPE_MASK = 0o170000;
const SYMBOLIC_LINK = 0o120000;

export function createBundleError(message: string): AppError {
  return new AppError({ code: 'bad-bundle', message });
}

function getFileMode(entry: Entry): number {
  return entry.externalFileAttributes >>> 16;
}

/** yauzl itself rejects paths outside the directory, and data larger than its declared size. */
async function listValidatedEntries(zip: ZipFile): Promise<Entry[]> {
  if (zip.entryCount > MAX_FILES)
    throw createBundleError('The bundle holds more than 100,000 files.');
  const entries: Entry[] = [];
  let totalBytes = 0;
  for await (const entry of zip.eachEntry()) {
    if ((getFileMode(entry) & FILE_TYPE_MASK) === SYMBOLIC_LINK) {
      throw createBundleError(
        `The bundle holds a link, ${entry.fileName}, that could leave its folder.`,
      );
    }
    totalBytes += entry.uncompressedSize;
    if (totalBytes > MAX_BUNDLE_MEGABYTES * 2 ** 20) {
      throw createBundleError(`The bundle unpacks to more than ${MAX_BUNDLE_MEGABYTES} MB.`);
    }
    entries.push(entry);
  }
  return entries;
}

async function withArchive<Value>(
  file: string,
  work: (zip: ZipFile, entries: Entry[]) => Promise<Value>,
): Promise<Value> {
  const { default: yauzl } = await import('yauzl');
  let zip: ZipFile | undefined;
  try {
    zip = await yauzl.openPromise(file, { autoClose: false });
    return await work(zip, await listValidatedEntries(zip));
  } catch (error) {
    if (error instanceof AppError) throw error;
    const { message, syscall } = error as NodeJS.ErrnoException;
    const escapingPath = /^(?:invalid relative|absolute) path: (.*)/.exec(message)?.[1];
    if (escapingPath)
      throw createBundleError(`The bundle would write outside its folder, to ${escapingPath}.`);
    if (syscall) throw createBundleError(`The bundle could not be unpacked (${message}).`);
    throw createBundleError(`The bundle is damaged or is not a zip archive (${message}).`);
  } finally {
    zip?.close();
  }
}

/** Validates every entry of the archive, and writes nothing. */
export function readArchive(file: string): Promise<{ manifestText: string; fileNames: string[] }> {
  return withArchive(file, async (zip, entries) => {
    const entry = entries.find(({ fileName }) => fileName === 'manifest.json');
    if (!entry) throw createBundleError('The bundle has no manifest.json at its top.');
    if (entry.uncompressedSize > MAX_MANIFEST_BYTES)
      throw createBundleError('Its manifest is over 1 MB.');
    const manifestText = await text(await zip.openReadStreamPromise(entry));
    return { manifestText, fileNames: entries.map(({ fileName }) => fileName) };
  });
}

async function writeEntry(zip: ZipFile, entry: Entry, directory: string): Promise<void> {
  const target = path.join(directory, entry.fileName);
  const isDirectory = entry.fileName.endsWith('/');
  await mkdir(isDirectory ? target : path.dirname(target), { recursive: true });
  if (isDirectory) return;
  // Archives made on Windows carry no modes, so their executables could not be told from data.
  const mode = getFileMode(entry) === 0 || getFileMode(entry) & 0o100 ? 0o755 : 0o644;
  const source = await zip.openReadStreamPromise(entry);
  await pipeline(source, createWriteStream(target, { mode, flags: 'wx' }));
}

/** Unpacks `file` into `directory` atomically. Throws unless it still has the previewed `sha256`. */
export async function unpackBundle({
  file,
  sha256,
  directory,
}: Pick<BundleInfo, 'file' | 'sha256' | 'directory'>): Promise<void> {
  if ((await computeFileDigest(file).catch(() => undefined)) !== sha256) {
    throw createBundleError('The bundle has changed since it was shown; open it again.');
  }
  await withArchive(file, async (zip, entries) => {
    const stagingDirectory = `${directory}.part`;
    await rm(stagingDirectory, { recursive: true, force: true });
    try {
      for (const entry of entries) await writeEntry(zip, entry, stagingDirectory);
      await rm(directory, { recursive: true, force: true });
      await rename(stagingDirectory, directory);
    } finally {
      await rm(stagingDirectory, { recursive: true, force: true });
    }
  });
}
