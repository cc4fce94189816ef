import { expect, test } from 'vitest';
import { getInstallAction } from '../../../../../src/renderer/features/servers/add-server/install-action.ts';

test.each([
  ['1.0.0', undefined, 'Install'],
  ['1.10.0', '1.9.0', 'Update'],
  ['1.9.0', '1.10.0', 'Downgrade'],
  ['2.0.0-rc.1', '2.0.0', 'Downgrade'],
  ['2.0.0-rc.10', '2.0.0-rc.9', 'Update'],
  ['v2.0.0+build', '2.0.0', 'Reinstall'],
])('version %s over %s is offered as %s', (version, installedVersion, expected) => {
  expect(getInstallAction(version, installedVersion)).toBe(expected);
});
