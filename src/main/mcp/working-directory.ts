import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import type { StdioConfig } from '../../shared/servers.ts';
import { getServerDirectory } from '../system/server-directory.ts';

/**
 * Returns the working directory for a server without a `cwd`: its own directory in
 * `serversDirectory`, or undefined (inherit) if `launch` names a file relative to this process.
 */
export async function createWorkingDirectory(
  serversDirectory: string,
  serverId: string,
  launch: StdioConfig,
): Promise<string | undefined> {
  if (hasExistingRelativePath(launch)) return undefined;
  const directory = getServerDirectory(serversDirectory, serverId);
  await mkdir(directory, { recursive: true, mode: 0o700 });
  return directory;
}

function hasExistingRelativePath({ command, args, env }: StdioConfig): boolean {
  // A desktop launcher may start the app in the root directory, where `run` or `dev` would match.
  if (path.dirname(process.cwd()) === process.cwd()) return false;
  const argumentValues = args.map((argument) => argument.replace(/^-[\w-]+=/, ''));
  return [command, ...argumentValues, ...Object.values(env)].some(
    (value) => !path.isAbsolute(value) && existsSync(value),
  );
}
