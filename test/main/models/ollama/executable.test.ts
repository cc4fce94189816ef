import { describe, expect, it } from 'vitest';
import { findOllama } from '../../../../src/main/models/ollama/executable.ts';

describe('findOllama', () => {
  const windows = { PATH: 'C:\\bin;D:\\ai', LOCALAPPDATA: 'C:\\Local' };
  it.each([
    ['linux', { PATH: '/bin:/opt/ai' }, '/opt/ai/ollama', { args: ['serve'], isApp: false }],
    ['darwin', { PATH: '/bin' }, '/opt/homebrew/bin/ollama', { args: ['serve'] }],
    [
      'darwin',
      { HOME: '/Users/a' },
      '/Users/a/Applications/Ollama.app',
      {
        command: '/usr/bin/open',
        args: [
          '-g',
          '-j',
          '/Users/a/Applications/Ollama.app',
          '--args',
          '--hide',
          '--fast-startup',
        ],
        isApp: true,
      },
    ],
    [
      'win32',
      windows,
      'C:\\Local\\Programs\\Ollama\\ollama app.exe',
      { args: ['--hide', '--fast-startup'], isApp: true },
    ],
    ['win32', windows, 'D:\\ai\\ollama.exe', { args: ['serve'] }],
  ])('on %s with %j finds %s', (platform, env, file, expected) => {
    expect(findOllama(env, platform, (path) => path === file)).toMatchObject({
      command: file,
      ...expected,
    });
    expect(findOllama(env, platform, () => false)).toBeUndefined();
  });
});
