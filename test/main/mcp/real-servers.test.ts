import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { expect, test } from 'vitest';
import {
  waitUntil,
  startServer,
  createTemporaryDirectory,
} from '../../support/server-manager-fixture.ts';
import {
  REPOSITORY_DIRECTORY,
  getServerPath,
  createStdioConfig,
} from '../../support/test-servers.ts';

const require = createRequire(import.meta.url);
const OFFICIAL = {
  everything: require.resolve('@modelcontextprotocol/server-everything/dist/index.js'),
  filesystem: require.resolve('@modelcontextprotocol/server-filesystem/dist/index.js'),
  memory: require.resolve('@modelcontextprotocol/server-memory/dist/index.js'),
};

const startOfficialServer = (name, settings = {}) =>
  startServer(createStdioConfig(name, 'node', [OFFICIAL[name]], settings));

test('the example server counts letters whatever their case or spelling in Unicode', async () => {
  const server = await startServer(
    createStdioConfig('l', 'node', ['resources/letter-counter/index.js'], {
      cwd: REPOSITORY_DIRECTORY,
    }),
  );
  expect(await server.callForText('count_letters', { text: 'Été e\u0301', letter: 'é' })).toContain(
    '3 times',
  );
});

test('the everything server returns images, links, structured results and a task', async () => {
  const server = await startOfficialServer('everything');
  const listContentTypes = async (name, args?) =>
    (await server.callTool(name, args)).content.map(({ type }) => type);
  await waitUntil(() => expect(server.listToolNames()).toContain('simulate-research-query'));
  const research = server.callForText('simulate-research-query', { topic: 'tides' });
  expect(await listContentTypes('get-tiny-image')).toContain('image');
  expect(await listContentTypes('get-resource-links', { count: 2 })).toEqual([
    'text',
    'link',
    'link',
  ]);
  const { structured } = await server.callTool('get-structured-content', { location: 'Chicago' });
  expect(structured).toHaveProperty('temperature');
  expect(server.listToolNames()).not.toContain('get-roots-list');
  expect(await research).toContain('tides');
});

test('the filesystem server reads only within its roots', async () => {
  const [chosen, other] = [createTemporaryDirectory(), createTemporaryDirectory()];
  for (const directory of [chosen, other])
    writeFileSync(path.join(directory, 'note.txt'), 'Buy glue.');
  const server = await startOfficialServer('filesystem', { roots: [chosen] });
  const read = (directory) =>
    server.callTool('read_text_file', { path: path.join(directory, 'note.txt') });
  await waitUntil(async () => expect((await read(chosen)).content[0].text).toBe('Buy glue.'));
  expect((await read(other)).isError).toBe(true);
});

test('the memory server remembers across a restart', async () => {
  const env = { MEMORY_FILE_PATH: path.join(createTemporaryDirectory(), 'memory.jsonl') };
  const server = await startOfficialServer('memory', { env });
  const entities = [{ name: 'Lathe', entityType: 'machine', observations: [] }];
  await server.callTool('create_entities', { entities });
  server.serverManager.restart('memory');
  expect(await server.callForText('read_graph')).toContain('Lathe');
});

test('Python servers run through uvx and uv', async () => {
  const [time, wordServer] = await Promise.all([
    startServer(
      createStdioConfig('time', 'uvx', ['mcp-server-time==2026.10.19', '--local-timezone', 'UTC']),
    ),
    startServer(createStdioConfig('words', 'uv', ['run', getServerPath('word_tools.py')])),
  ]);
  expect(await time.callForText('get_current_time', { timezone: 'Asia/Tokyo' })).toContain(
    '+09:00',
  );
  expect(await wordServer.callForText('reverse_text', { text: 'drawer' })).toBe('reward');
}, 180_000);
