import path from 'node:path';
import { expect, test } from 'vitest';
import { buildChildEnvironment } from '../../../src/main/system/environment/child-environment.ts';
import { Launcher } from '../../../src/main/system/processes/launcher.ts';
import { getPinnedDownload } from '../../../src/main/system/runtimes/runtime-releases.ts';
import { buildWatchdogCommand } from '../../../src/main/system/processes/watchdog.ts';
import {
  waitUntil,
  createTemporaryDirectory,
  writeScript,
} from '../../support/server-manager-fixture.ts';
import { createPidRecord } from '../../support/processes.ts';
import { posixTest } from '../../support/posix.ts';

/** A fake login shell whose startup files run `startupScript`. */
const createShell = (startupScript) =>
  writeScript(
    path.join(createTemporaryDirectory(), 'shell'),
    `${startupScript}\nexec /bin/sh -c "$4"`,
  );

const buildEnvironment = (env, platform) =>
  new Launcher({ env, platform, extraDirectories: [] }).buildEnvironment({});

posixTest(
  "PATH has the directories unique to this process, then the shell's in their order",
  async () => {
    const SHELL = createShell('export PATH=/brew:/usr/bin:/bin JAVA_HOME=/java; echo PATH=/noise');
    const env = await buildEnvironment({ SHELL, PATH: '/usr/bin:/venv:/bin' }, 'darwin');
    expect(env).toMatchObject({ PATH: '/venv:/brew:/usr/bin:/bin', JAVA_HOME: '/java' });
  },
);

posixTest(
  'a multi-line shell variable is read completely, but servers do not inherit it',
  async () => {
    const SHELL = createShell('export NOTES_KEY="first\nsecond=="');
    const launcher = new Launcher({ env: { SHELL }, platform: 'linux', extraDirectories: [] });
    expect((await launcher.getLoginEnvironment()).NOTES_KEY).toBe('first\nsecond==');
    expect(await launcher.buildEnvironment({})).not.toHaveProperty('NOTES_KEY');
  },
);

posixTest('PATH is unchanged if the shell is missing or fails, and on Windows', async () => {
  const getPathWithShell = async (SHELL, platform) =>
    (await buildEnvironment({ SHELL, PATH: '/own' }, platform)).PATH;
  expect(await getPathWithShell('/no/such/shell', 'linux')).toBe('/own');
  expect(await getPathWithShell(createShell('exit 1'), 'linux')).toBe('/own');
  expect(await getPathWithShell(createShell('export PATH=/brew'), 'win32')).toBe('/own');
});

posixTest('a hanging startup file does not block close, and its process is killed', async () => {
  const pidRecord = createPidRecord(createTemporaryDirectory());
  const SHELL = createShell('sleep 600 & echo $! >$STARTS_FILE; wait');
  const env = { ...pidRecord.env, SHELL, PATH: '/usr/bin:/bin' };
  const launcher = new Launcher({ env, platform: 'linux', extraDirectories: [] });
  const pendingEnvironment = launcher.buildEnvironment({});
  await waitUntil(() => expect(pidRecord.listRunningPids()).toHaveLength(1));
  await launcher.close();
  expect((await pendingEnvironment).PATH).toBe('/usr/bin:/bin');
  expect(pidRecord.listRunningPids()).toEqual([]);
});

test('on Windows, names match in any case and Docker gets the directories that it needs', () => {
  const inherited = {
    Path: 'C:\\bin',
    ProgramData: 'C:\\pd',
    'ProgramFiles(x86)': 'C:\\pf',
    Api_Key: 'k',
  };
  const sources = { inherited, extraDirectories: ['C:\\uv'], overrides: {} };
  expect(buildChildEnvironment(sources, 'win32')).toEqual({
    PATH: 'C:\\bin;C:\\uv',
    PROGRAMDATA: 'C:\\pd',
    'PROGRAMFILES(X86)': 'C:\\pf',
  });
  expect(buildChildEnvironment({ ...sources, overrides: { path: 'D:\\' } }, 'win32').PATH).toBe(
    'D:\\',
  );
});

test('the watchdog needs only what the system ships', () => {
  expect(buildWatchdogCommand('darwin').command).toBe('/bin/sh');
  const { command, args } = buildWatchdogCommand('win32');
  expect(command).toBe('cmd.exe');
  expect(Buffer.from(args.at(-1), 'base64').toString('utf16le')).toContain('taskkill /T');
});

test('each runtime has a download with its own checksum for each system that we ship', () => {
  const systems = ['darwin', 'linux', 'win32'].flatMap((os) => [`${os}-x64`, `${os}-arm64`]);
  const downloads = ['node', 'uv'].flatMap((name) =>
    systems.map((system) => getPinnedDownload(name, system)),
  );
  expect(new Set(downloads.map(({ sha256 }) => /^[\da-f]{64}$/.exec(sha256)[0])).size).toBe(12);
  expect(() => getPinnedDownload('uv', 'sunos-x64')).toThrow('Install it yourself');
});
