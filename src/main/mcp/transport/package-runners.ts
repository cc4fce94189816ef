import path from 'node:path';

/** An executable that downloads a server's package before running it. */
export interface PackageRunner {
  /** Enables download progress output. */
  env: Record<string, string>;
  /** Restricts the runner to its cache. */
  offlineEnv?: Record<string, string>;
  /** The first capture group, if any, names the package. */
  downloadPattern: RegExp;
  unreachablePattern?: RegExp;
}

const npm: PackageRunner = {
  env: { npm_config_loglevel: 'http', npm_config_update_notifier: 'false' },
  offlineEnv: { npm_config_offline: 'true' },
  downloadPattern: /^npm http fetch GET 200 \S*\/(\S+) .*\(cache (?:miss|updated)\)/,
  unreachablePattern:
    /^npm (http fetch .* attempt \d+ failed|(error|ERR!) code (ENOTFOUND|EAI_AGAIN|ECONN|ETIMEDOUT|ENETUNREACH))/,
};

const uv: PackageRunner = {
  env: {},
  offlineEnv: { UV_OFFLINE: '1' },
  downloadPattern: /^\s*(?:Downloading|Building|Updating) (\S+(?: \(.*\))?)/,
  unreachablePattern: /^\s*(error|cause|caused by): (error sending request|request failed after)/i,
};

const docker: PackageRunner = {
  env: {},
  downloadPattern:
    /Unable to find image '(.*)'|Pulling |: (?:Waiting|Download complete|Pull complete)/,
};

const genericRunner: PackageRunner = {
  env: {},
  downloadPattern: /^(?:Progress: resolved|Resolving dep)/,
};

const RUNNERS = new Map(
  Object.entries({
    npx: npm,
    npm,
    uvx: uv,
    uv,
    docker,
    podman: docker,
    pnpm: genericRunner,
    bunx: genericRunner,
  }),
);

/** `C:\Tools\NPX.cmd` and `/usr/bin/npx` are both `npx`. */
export function getExecutableName(command: string): string {
  return path.win32
    .basename(command)
    .toLowerCase()
    .replace(/\.(exe|cmd|bat)$/, '');
}

export function findPackageRunner(command: string, args: string[]): PackageRunner | undefined {
  const name = getExecutableName(command);
  return RUNNERS.get(name === 'cmd' ? getExecutableName(args[1] ?? '') : name);
}
