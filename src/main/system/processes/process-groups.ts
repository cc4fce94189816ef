import { execFile } from 'node:child_process';

/**
 * A shell script that prints the process groups in `$groups` and those that their members have
 * created. A browser driver, for example, starts its browser in a new session.
 */
export const PRINT_GROUPS_SCRIPT = `
ps -A -o pid= -o ppid= -o pgid= | awk -v roots="$groups" '
  { parent[$1] = $2; group[$1] = $3 }
  END {
    for (count = split(roots, root); count > 0; count--) ours[root[count]]
    do {
      grown = 0
      for (pid in parent)
        if (group[parent[pid]] in ours && !(group[pid] in ours)) { ours[group[pid]]; grown = 1 }
    } while (grown)
    for (id in ours) print id
  }'`;

export const SYSTEM_PATH = '/usr/bin:/bin';

/** Call it while `leaderPid` is running: after it exits, nothing links its children to it. */
export function findDescendantGroups(leaderPid: number): Promise<number[]> {
  const env = { PATH: SYSTEM_PATH, groups: String(leaderPid) };
  return new Promise((resolve) => {
    execFile('/bin/sh', ['-c', PRINT_GROUPS_SCRIPT], { env }, (error, output) => {
      resolve(error ? [leaderPid] : output.split('\n').filter(Boolean).map(Number));
    });
  });
}

/** Returns false if none of `groups` has a process left. */
export function signalGroups(groups: number[], signal: NodeJS.Signals | 0): boolean {
  return groups.map((group) => signalGroup(group, signal)).includes(true);
}

function signalGroup(group: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-group, signal);
  } catch {
    return false;
  }
}
