import path from 'node:path';
import type { Environment } from '../processes/process-tree.ts';

/** An allowlist, so that keys and tokens in this process's environment do not reach servers. */
const INHERITED_NAMES = [
  /^(HOME|USER|LOGNAME|SHELL|TERM|TMPDIR|TZ|LANG|LANGUAGE|LC_\w+)$/,
  /^(DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|DBUS_SESSION_BUS_ADDRESS|XDG_\w+)$/,
  /^(APPDATA|LOCALAPPDATA|USERPROFILE|USERNAME|USERDOMAIN|HOMEDRIVE|HOMEPATH|TEMP|TMP|OS)$/,
  /^(COMSPEC|PATHEXT|WINDIR|SYSTEMROOT|SYSTEMDRIVE|PROCESSOR_ARCHITECTURE)$/,
  /^(PROGRAMDATA|PROGRAMW6432|PROGRAMFILES|PROGRAMFILES\(X86\))$/,
  /^(HTTPS?|ALL|NO)_PROXY$/,
  /^(SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|(REQUESTS|CURL)_CA_BUNDLE)$/,
  /^(NVM_DIR|FNM_DIR|VOLTA_HOME|PNPM_HOME|BUN_INSTALL|PYENV_ROOT|(ASDF|MISE)_(DATA_)?DIR)$/,
  /^(JAVA_HOME|DOTNET_ROOT|GOPATH|GOROOT|CARGO_HOME|RUSTUP_HOME|VIRTUAL_ENV|CONDA_PREFIX)$/,
  /^DOCKER_(HOST|CONTEXT|CONFIG|CERT_PATH|TLS_VERIFY)$/,
  /^NPM_CONFIG_(REGISTRY|CACHE|USERCONFIG|CAFILE)$/,
  /^PIP_(INDEX_URL|CERT)$/,
  /^UV_(DEFAULT_INDEX|INDEX_URL|NATIVE_TLS|CACHE_DIR|TOOL_DIR|PYTHON_INSTALL_DIR)$/,
];

interface EnvironmentSources {
  inherited: Environment;
  /** Searched after the inherited PATH. */
  extraDirectories: string[];
  /** Take precedence over the other sources. */
  overrides: Record<string, string>;
}

export function buildChildEnvironment(
  { inherited, extraDirectories, overrides }: EnvironmentSources,
  platform: NodeJS.Platform,
): Environment {
  const isWindows = platform === 'win32';
  // Names are case-insensitive on Windows, so `Path` and `PATH` must become one entry.
  const normalizeNames = (env: Environment): Environment =>
    isWindows
      ? Object.fromEntries(Object.entries(env).map(([name, value]) => [name.toUpperCase(), value]))
      : env;

  const parentEnv = normalizeNames(inherited);
  const inheritedEntries = Object.entries(parentEnv).filter(([name]) =>
    INHERITED_NAMES.some((pattern) => pattern.test(name.toUpperCase())),
  );
  const { delimiter } = isWindows ? path.win32 : path.posix;
  const PATH = [parentEnv.PATH, ...extraDirectories].filter(Boolean).join(delimiter);
  return { ...Object.fromEntries(inheritedEntries), PATH, ...normalizeNames(overrides) };
}
