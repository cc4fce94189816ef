import { expect, test } from 'vitest';
import { listSecurityWarnings } from '../../../../../src/renderer/features/servers/add-server/security-warnings.ts';

function createLocalLaunch(line, env = {}) {
  const [command, ...args] = line.split(' ');
  return { kind: 'stdio', command, args, env };
}

test.each([
  [createLocalLaunch('/bin/bash -lc go'), 'shell'],
  [createLocalLaunch('sudo go'), 'administrator'],
  [createLocalLaunch('docker run -v /:/host tides'), 'whole computer'],
  [createLocalLaunch('go /home/me/.ssh'), 'your keys'],
  [createLocalLaunch('go', { NODE_OPTIONS: '--require x' }), 'NODE_OPTIONS'],
  [{ kind: 'remote', url: 'http://localhost.tides.test/mcp' }, 'not https'],
])('%j is flagged', (launch, expectedWarning) => {
  expect(listSecurityWarnings(launch)).toEqual([expect.stringContaining(expectedWarning)]);
});

test.each([
  createLocalLaunch('npx -y tides /home/me/charts'),
  createLocalLaunch('docker run -i --rm -v /data:/data tides'),
  { kind: 'remote', url: 'http://127.0.0.1:7001/mcp' },
])('%j is not', (launch) => {
  expect(listSecurityWarnings(launch)).toEqual([]);
});
