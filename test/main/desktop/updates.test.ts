import { expect, test } from 'vitest';
import { findNewerRelease } from '../../../src/main/desktop/updates.ts';
import { closeAfterTest } from '../../support/cleanup.ts';
import { listen } from '../../support/remote-servers.ts';

const RELEASE_PAGE_URL = 'https://releases.example/latest';
const { signal } = new AbortController();
const createRelease = (tag_name, html_url = RELEASE_PAGE_URL) =>
  JSON.stringify({ tag_name, html_url });

async function checkForUpdate(body, currentVersion = '1.0.0', status = 200) {
  const host = closeAfterTest(await listen((_, response) => response.writeHead(status).end(body)));
  return findNewerRelease(host.url, currentVersion, signal);
}

test.each([
  ['v1.10.0', '1.9.3', '1.10.0'],
  ['2.0.0', '2.0.0-beta.1', '2.0.0'],
  ['v1.9.3', '1.9.3', undefined],
  ['v1.9.3', '1.10.0-beta.1', undefined],
])('the release %s, seen from %s, offers %s', async (tag, currentVersion, version) => {
  expect(await checkForUpdate(createRelease(tag), currentVersion)).toEqual(
    version && { version, url: RELEASE_PAGE_URL },
  );
});

test.each([
  ['<html>Sign in to this network</html>', 200, 'did not answer with a release'],
  [createRelease('nightly'), 200, 'did not answer with a release'],
  [createRelease('v9.0.0', 'file:///program'), 200, 'did not answer with a release'],
  ['{}', 404, 'HTTP status 404'],
])('the response %s is rejected with its cause', async (body, status, cause) => {
  await expect(checkForUpdate(body, '1.0.0', status)).rejects.toThrow(cause);
});

test('a build without a release URL reports that', async () => {
  await expect(findNewerRelease(undefined, '1.0.0', signal)).rejects.toThrow('has no address');
});
