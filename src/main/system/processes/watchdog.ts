import { spawn } from 'node:child_process';
import type { Writable } from 'node:stream';
import { PRINT_GROUPS_SCRIPT, SYSTEM_PATH } from './process-groups.ts';

// Each script keeps the last line of process ids that it read, and kills those trees when its stdin
// closes. The operating system closes that pipe however this process exits.
const POSIX_SCRIPT = `
while read -r line; do groups=$line; done
[ -n "$groups" ] || exit 0
below=$(${PRINT_GROUPS_SCRIPT})
groups=\${below:-$groups}
for group in $groups; do kill -s TERM -- "-$group"; done
sleep 2
for group in $groups; do kill -s KILL -- "-$group"; done`;

// taskkill finds no tree once its root is gone, but the children still name their parent.
const WINDOWS_SCRIPT = `
$roots = ''
while ($null -ne ($line = [Console]::In.ReadLine())) { $roots = $line }
foreach ($root in -split $roots) {
  Get-CimInstance Win32_Process -Filter "ParentProcessId=$root" |
    ForEach-Object { taskkill /T /F /PID $_.ProcessId }
}`;

export function buildWatchdogCommand(platform: NodeJS.Platform): {
  command: string;
  args: string[];
} {
  if (platform !== 'win32') return { command: '/bin/sh', args: ['-c', POSIX_SCRIPT] };
  // Node's job object kills direct children with this process but not grandchildren, hence cmd.exe.
  const script = Buffer.from(WINDOWS_SCRIPT, 'utf16le').toString('base64');
  const powershell = ['powershell.exe', '-NoProfile', '-NonInteractive', '-EncodedCommand', script];
  return { command: 'cmd.exe', args: ['/d', '/c', ...powershell] };
}

/** Kills process trees if this process is killed. It runs only while there is a tree to guard. */
export class Watchdog {
  readonly #platform: NodeJS.Platform;
  readonly #rootPids = new Set<number>();
  #stdin?: Writable;

  constructor(platform: NodeJS.Platform) {
    this.#platform = platform;
  }

  /** Starts the watchdog before calling `start`, so that no process is ever unguarded. */
  guard<Child extends { pid?: number }>(start: () => Child): Child {
    this.#stdin ??= this.#start();
    try {
      const child = start();
      if (child.pid) this.#rootPids.add(child.pid);
      return child;
    } finally {
      this.#sendRootPids();
    }
  }

  release(pid: number): void {
    this.#rootPids.delete(pid);
    this.#sendRootPids();
  }

  #sendRootPids(): void {
    this.#stdin?.write(`${[...this.#rootPids].join(' ')}\n`);
    if (this.#rootPids.size > 0) return;
    this.#stdin?.end();
    this.#stdin = undefined;
  }

  #start(): Writable {
    const { command, args } = buildWatchdogCommand(this.#platform);
    const isPosix = this.#platform !== 'win32';
    const child = spawn(command, args, {
      env: isPosix ? { PATH: SYSTEM_PATH } : undefined,
      detached: isPosix,
      windowsHide: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    // Without a watchdog, servers still work and are still stopped on a normal quit.
    child.on('error', () => {});
    return child.stdin.on('error', () => {});
  }
}
