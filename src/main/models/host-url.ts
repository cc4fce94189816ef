import { isIPv6 } from 'node:net';
import { AppError } from '../../shared/errors.ts';
import { getNetworkScope } from '../net/network-scope.ts';

const OLLAMA_PORT = '11434';
const SCHEME = /^[a-z][a-z\d+.-]*:\/\//i;
/** Maps the wildcard addresses that a server binds to loopback, where a client connects. */
const BIND_ADDRESSES: Record<string, string> = { '0.0.0.0': '127.0.0.1', '[::]': '[::1]' };

/** Returns the base URL for any form of `OLLAMA_HOST`. As in Ollama, a scheme implies its own port. */
export function parseOllamaUrl(text: string | undefined): string {
  const input = stripQuotes(text ?? '');
  const url = parseHttpUrl(
    SCHEME.test(input) ? input.replace('//:', '//127.0.0.1:') : applyOllamaDefaults(input),
    input,
  );
  return url.origin + url.pathname.replace(/(\/api|\/v1)?\/*$/, '');
}

/** Returns the base URL of an OpenAI-compatible API. The default path is `/v1`. */
export function parseOpenAiUrl(text: string): string {
  const input = stripQuotes(text);
  const url = parseHttpUrl(SCHEME.test(input) ? input : `${guessScheme(input)}://${input}`, input);
  const path = url.pathname.replace(/(\/chat\/completions|\/models)?\/*$/, '');
  return url.origin + (path || '/v1');
}

/** Ollama proxies a model with such a name to ollama.com, through either of its APIs. */
export function isCloudName(model: string): boolean {
  return /:(.*-)?cloud$/i.test(model);
}

function stripQuotes(text: string): string {
  return text
    .trim()
    .replace(/^["'“”](.*)["'“”]$/, '$1')
    .trim();
}

function applyOllamaDefaults(input: string): string {
  const [authority = '', ...path] = input.split('/');
  if (isIPv6(authority)) return [`http://[${authority}]:${OLLAMA_PORT}`, ...path].join('/');
  const port = /:(\d+)$/.exec(authority)?.[1];
  const name = authority.replace(/:\d*$/, '');
  return [`http://${name || '127.0.0.1'}:${port ?? OLLAMA_PORT}`, ...path].join('/');
}

/** Defaults to https for a public host name, so that an API key is not sent in plaintext. */
function guessScheme(input: string): string {
  const [authority = ''] = input.split('/');
  const isNameWithDefaultPort = /[a-z](:443)?$/i.test(authority);
  return isNameWithDefaultPort && getNetworkScope(`http://${authority}`) === 'public'
    ? 'https'
    : 'http';
}

function parseHttpUrl(absoluteUrl: string, input: string): URL {
  const url = URL.parse(absoluteUrl);
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw createInvalidUrlError(`“${input}” is not an http or https address.`);
  }
  if (url.username || url.password) {
    throw createInvalidUrlError(
      'An address cannot hold a user name or password; give an API key instead.',
    );
  }
  url.hostname = BIND_ADDRESSES[url.hostname] ?? url.hostname;
  return url;
}

function createInvalidUrlError(message: string): AppError {
  return new AppError({ code: 'bad-address', message, remedy: 'edit-host' });
}
