import { test } from 'vitest';

/** For a test that needs shell scripts, signals, `ps` or file modes, which Windows lacks. */
export const posixTest = test.skipIf(process.platform === 'win32');
