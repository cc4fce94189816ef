import { mapValues } from './json.ts';
import type { TransportConfig } from './servers.ts';

/** Every text of a launch that can hold a placeholder. */
export function listTexts(launch: TransportConfig): string[] {
  if (launch.kind === 'remote') {
    const { clientId = '', clientSecret = '' } = launch.oauth ?? {};
    return [launch.url, ...Object.values(launch.headers), clientId, clientSecret];
  }
  return [launch.command, ...launch.args, ...Object.values(launch.env), launch.cwd ?? ''];
}

/**
 * Maps each text of `launch`, keeping key order. `transform` gets the name of the text's variable
 * or header as `key`, and the long option before an argument as `option`.
 */
export function mapTexts(
  launch: TransportConfig,
  transform: (text: string, key?: string, option?: string) => string,
): TransportConfig {
  if (launch.kind === 'remote') {
    const { url, headers, oauth } = launch;
    const mapped = { ...launch, url: transform(url), headers: mapValues(headers, transform) };
    if (!oauth) return mapped;
    const secret = oauth.clientSecret && {
      clientSecret: transform(oauth.clientSecret, 'CLIENT_SECRET'),
    };
    return {
      ...mapped,
      oauth: { ...oauth, clientId: transform(oauth.clientId, 'CLIENT_ID'), ...secret },
    };
  }
  return {
    ...launch,
    command: transform(launch.command),
    args: launch.args.map((arg, index, args) =>
      transform(arg, undefined, /^--\w[\w-]*$/.exec(args[index - 1] ?? '')?.[0]),
    ),
    env: mapValues(launch.env, transform),
    ...(launch.cwd !== undefined && { cwd: transform(launch.cwd) }),
  };
}

/** Matches and captures any of `tokens`, preferring the longest. */
export function createTokenPattern(tokens: string[]): RegExp {
  const sorted = tokens.toSorted((a, b) => b.length - a.length);
  return new RegExp(`(${sorted.map((token) => token.replace(/\W/g, '\\$&')).join('|')})`, 'g');
}

/** Replaces in one pass, so that a value which looks like a token stays as it was typed. */
export function replaceTokens(text: string, replacements: Map<string, string>): string {
  if (replacements.size === 0) return text;
  const pattern = createTokenPattern([...replacements.keys()]);
  return text.replace(pattern, (token) => replacements.get(token) ?? token);
}
