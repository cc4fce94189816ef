import { mkdir, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { BundleDownload } from '../../../shared/api/discover.ts';
import type { Progress } from '../../../shared/tools.ts';
import { computeFileDigest } from '../../system/digest.ts';
import { fetchBody } from '../../net/fetch-body.ts';
import { createBundleError, MAX_BUNDLE_MEGABYTES } from '../bundles/archive.ts';
import { throttle } from '../../async/throttle.ts';

const PROGRESS_INTERVAL_MS = 100;
const DOWNLOAD_LIMITS = { megabytes: MAX_BUNDLE_MEGABYTES, timeoutMs: 30_000 };

/** Saves a listed bundle in `directory` and returns its path. Throws unless it has the listed `sha256`. */
export async function downloadBundle(
  { url, sha256 }: BundleDownload,
  directory: string,
  signal: AbortSignal,
  onProgress?: (progress: Progress) => void,
): Promise<string> {
  if (!/^https?:/.test(url) || !URL.canParse(url)) {
    throw createBundleError("The bundle's address is not http or https.");
  }
  const file = path.join(directory, `${sha256.slice(0, 12)}.mcpb`);
  await mkdir(directory, { recursive: true });
  try {
    const report = throttle<Progress>(PROGRESS_INTERVAL_MS, (progress) => onProgress?.(progress));
    const onBytes = (done: number, total?: number): void => report({ done, total });
    await writeFile(file, fetchBody(new URL(url), { ...DOWNLOAD_LIMITS, onBytes }, signal));
    if ((await computeFileDigest(file)) === sha256) return file;
    throw createBundleError(
      "The download does not match the registry's checksum, and was discarded.",
    );
  } catch (error) {
    await rm(file, { force: true });
    throw error;
  }
}
