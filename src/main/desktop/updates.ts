import { json } from 'node:stream/consumers';
import { z } from 'zod';
import type { Release } from '../../shared/api/app.ts';
import { AppError } from '../../shared/errors.ts';
import { fetchBody } from '../net/fetch-body.ts';

const LIMITS = { megabytes: 2, timeoutMs: 15_000 };

/** The part of GitHub's "latest release" that is used. It never names a pre-release. */
const latestReleaseSchema = z.object({
  tag_name: z.string().regex(/^v?\d+\.\d+\.\d+$/),
  html_url: z.url({ protocol: /^https?$/ }),
});

/** Fetches the latest release from `releaseUrl`, and returns it if it is newer than `currentVersion`. */
export async function findNewerRelease(
  releaseUrl: string | undefined,
  currentVersion: string,
  signal: AbortSignal,
): Promise<Release | undefined> {
  const url = URL.parse(releaseUrl ?? '');
  if (!url) {
    const message = 'This build of Satchel has no address to ask for updates.';
    throw new AppError({ code: 'no-release-address', message });
  }
  const { tag_name, html_url } = await fetchLatestRelease(url, signal);
  const version = tag_name.replace(/^v/, '');
  return isNewer(version, currentVersion) ? { version, url: html_url } : undefined;
}

async function fetchLatestRelease(
  url: URL,
  signal: AbortSignal,
): Promise<z.infer<typeof latestReleaseSchema>> {
  try {
    return latestReleaseSchema.parse(await json(fetchBody(url, LIMITS, signal)));
  } catch (error) {
    if (!(error instanceof SyntaxError || error instanceof z.ZodError)) throw error;
    const message = `${url.host} did not answer with a release.`;
    throw new AppError({ code: 'no-release', message, remedy: 'retry' });
  }
}

/** A release is also newer than its own pre-releases, such as 1.2.0-beta.1. */
function isNewer(release: string, currentVersion: string): boolean {
  const [numbers = '', preRelease] = currentVersion.split('-');
  const order = release.localeCompare(numbers, 'en', { numeric: true });
  return order > 0 || (order === 0 && preRelease !== undefined);
}
