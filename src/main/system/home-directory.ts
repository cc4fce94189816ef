import { mapValues } from '../../shared/json.ts';
import type { StdioConfig } from '../../shared/servers.ts';

/** Expands `~` and `~/notes`, also after `--option=`. */
export function expandHome(text: string, home: string): string {
  return text.replace(/(?<=^|^[\w-]{1,64}=)~(?=$|[/\\])/, () => home);
}

/** Servers are spawned without a shell, which would otherwise expand `~`. */
export function expandHomeInConfig(launch: StdioConfig, home: string): StdioConfig {
  const expand = (text: string): string => expandHome(text, home);
  return {
    ...launch,
    command: expand(launch.command),
    args: launch.args.map(expand),
    env: mapValues(launch.env, expand),
    cwd: launch.cwd ? expand(launch.cwd) : undefined,
  };
}
