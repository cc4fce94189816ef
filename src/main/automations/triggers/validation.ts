import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import type { Trigger } from '../../../shared/automations.ts';
import { AppError } from '../../../shared/errors.ts';
import { expandHome } from '../../system/home-directory.ts';
import { getNextRunTime } from './schedule.ts';

/** Expands `~` in a directory's path, and removes the quotes that Windows adds to a copied one. */
export function normalizeTrigger(trigger: Trigger): Trigger {
  if (trigger.kind !== 'folder') return trigger;
  const unquotedPath = trigger.path.trim().replace(/^(["'])(.*)\1$/, '$2');
  return { ...trigger, path: expandHome(unquotedPath, homedir()) };
}

/** Throws an `AppError` for a trigger that could never fire. */
export function validateTrigger(trigger: Trigger): void {
  getNextRunTime(trigger, Date.now());
  if (trigger.kind !== 'folder') return;
  const stats = statSync(trigger.path, { throwIfNoEntry: false });
  if (path.isAbsolute(trigger.path) && stats?.isDirectory()) return;
  throw new AppError({
    code: 'no-such-folder',
    message: `There is no folder at “${trigger.path}”. Choose one.`,
  });
}
