import { AppError } from '../../shared/errors.ts';
import { createRangeMatcher, getNetworkScope, normalizeHostname } from './network-scope.ts';

/** Returns a proxy auto-config result, such as `PROXY host:3128; DIRECT`. */
type SystemProxyResolver = (url: string) => Promise<string>;

/** By scheme, in order of precedence. Each name is read in lower case first, as curl does. */
const PROXY_VARIABLES: Record<string, string[]> = {
  'http:': ['http_proxy', 'all_proxy'],
  'https:': ['https_proxy', 'all_proxy', 'http_proxy'],
};
const SCHEMES_BY_PAC_TYPE: Record<string, string> = {
  PROXY: 'http',
  HTTPS: 'https',
  SOCKS: 'socks5',
  SOCKS5: 'socks5',
};

let systemProxyResolver: SystemProxyResolver | undefined;
/** The origins whose latest request went through the system proxy. */
const systemProxyOrigins = new Set<string>();

/** Like the proxy variables, which take precedence over it, this applies to the whole process. */
export function setSystemProxyResolver(resolver: SystemProxyResolver | undefined): void {
  systemProxyResolver = resolver;
}

/** Returns the URL of the proxy for `url`, or undefined for a direct connection. */
export async function resolveProxy(url: URL): Promise<string | undefined> {
  if (bypassesProxy(url)) return undefined;
  const variable = findVariable(PROXY_VARIABLES[url.protocol]);
  if (variable) return readProxyVariable(variable);

  const pacResult = (await systemProxyResolver?.(url.origin)) ?? 'DIRECT';
  const [type = '', authority] = pacResult.trim().split(/[\s;]+/);
  const scheme = SCHEMES_BY_PAC_TYPE[type];
  if (scheme) systemProxyOrigins.add(url.origin);
  else systemProxyOrigins.delete(url.origin);
  return scheme && `${scheme}://${authority}`;
}

/** A sentence to append to a connection error, or `''` if `url` is reached directly. */
export function getProxyHint(url: string | URL): string {
  const parsedUrl = URL.parse(url);
  if (!parsedUrl || bypassesProxy(parsedUrl)) return '';
  const variable = findVariable(PROXY_VARIABLES[parsedUrl.protocol]);
  if (variable) return ` Check the proxy in ${variable}, and NO_PROXY.`;
  return systemProxyOrigins.has(parsedUrl.origin) ? " Check your system's proxy settings." : '';
}

/** A proxy can rarely reach a private network, and should not see the chats sent within one. */
function bypassesProxy(url: URL): boolean {
  if (getNetworkScope(url) !== 'public') return true;
  const variable = findVariable(['no_proxy']);
  const entries = (variable && process.env[variable]?.match(/[^\s,]+/g)) || [];
  return entries.some((entry) => matchesNoProxyEntry(url, entry));
}

/** `entry` is `*`, a domain, an IP address or a CIDR range, optionally followed by `:port`. */
function matchesNoProxyEntry(url: URL, entry: string): boolean {
  const [, host = entry, port] = /^(\[.*\]|[^:]*):(\d+)$/.exec(entry) ?? [];
  if (port && port !== (url.port || (url.protocol === 'https:' ? '443' : '80'))) return false;
  const hostname = normalizeHostname(url.hostname);
  const pattern = normalizeHostname(host).replace(/^\*?\./, '');
  if (pattern === '*' || `.${hostname}`.endsWith(`.${pattern}`)) return true;
  return createRangeMatcher([pattern])(hostname);
}

function findVariable(lowerCaseNames: string[] = []): string | undefined {
  return lowerCaseNames
    .flatMap((name) => [name, name.toUpperCase()])
    .find((name) => process.env[name]?.trim());
}

/** The scheme is optional. The error omits the value, which may contain a password. */
function readProxyVariable(variable: string): string {
  const value = process.env[variable]?.trim() ?? '';
  // The SOCKS client always lets the proxy resolve names, which is what `socks5h` asks for.
  const url = URL.parse(
    value.includes('://') ? value.replace(/^socks(5h)?:/i, 'socks5:') : `http://${value}`,
  );
  if (url && /^(https?|socks5):$/.test(url.protocol)) return new URL('/', url).href;
  const message = `${variable} is not the address of an http, https or socks5 proxy.`;
  throw new AppError({ code: 'bad-proxy', message });
}
