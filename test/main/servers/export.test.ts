import { expect, test } from 'vitest';
import { exportServers } from '../../../src/main/servers/export.ts';
import { readServerText } from '../../../src/main/servers/import/read.ts';
import { fillFields } from '../../../src/shared/server-candidates.ts';
import { resolveLaunch } from '../../../src/shared/secrets.ts';
import { linux } from '../../support/import-fixture.ts';
import { createRemoteConfig, createStdioConfig } from '../../support/test-servers.ts';

const servers = [
  createStdioConfig('tides', 'uvx', ['tides', '--token', 'planted-1'], {
    env: { REGION: 'planted-2' },
    cwd: '/work',
    enabled: false,
    offByDefault: true,
    disabledTools: ['wipe'],
  }),
  createRemoteConfig('tides', 'https://t.test/mcp?key=planted-3', {
    transport: 'sse',
    headers: { Authorization: 'Bearer planted-4' },
    oauth: { clientId: 'app', clientSecret: 'planted-5' },
  }),
];

test('an export is standard JSON with no secret in it', () => {
  expect(JSON.parse(exportServers(servers))).toEqual({
    mcpServers: {
      tides: {
        command: 'uvx',
        args: ['tides', '--token', '${TOKEN}'],
        env: { REGION: '${REGION}' },
        cwd: '/work',
        disabled: true,
        offByDefault: true,
        disabledTools: ['wipe'],
      },
      'tides-2': {
        type: 'sse',
        url: 'https://t.test/mcp?key=${KEY}',
        headers: { Authorization: 'Bearer ${AUTHORIZATION}' },
        oauth: { clientId: 'app', clientSecret: '${CLIENT_SECRET}' },
      },
    },
  });
});

test('importing an export asks for each secret and then gives the same servers', async () => {
  const names = ['TOKEN', 'REGION', 'KEY', 'AUTHORIZATION', 'CLIENT_SECRET'];
  const values = Object.fromEntries(
    names.map((name, index) => [`\${${name}}`, `planted-${index + 1}`]),
  );
  const result = await readServerText(exportServers(servers), linux);
  expect(result.servers.map((candidate) => fillFields(candidate, values).launch)).toEqual(
    servers.map(resolveLaunch),
  );
  expect(result.servers[0].draft).toMatchObject({ enabled: false, offByDefault: true });
});

test.each(['includeTools', 'enabled_tools', 'allowedTools'])(
  'a list of allowed tools under %s is kept, also through an export',
  async (key) => {
    const read = async (text) => (await readServerText(text, linux)).servers[0].draft;
    const draft = await read(JSON.stringify({ command: 'notes', [key]: ['find'] }));
    expect(draft.allowedTools).toEqual(['find']);
    expect(await read(exportServers([draft]))).toEqual(draft);
  },
);
