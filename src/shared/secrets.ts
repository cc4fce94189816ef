import { AppError } from './errors.ts';
import { mapValues } from './json.ts';
import { listTexts, mapTexts, replaceTokens } from './launch-texts.ts';
import type { ServerDraft, TransportConfig } from './servers.ts';

/** A launch with placeholders, and the secrets that they name. */
export type MarkedLaunch = Pick<ServerDraft, 'launch' | 'secrets'>;

/** Redacting a shorter value would damage unrelated text and reveal the value by context. */
const MIN_REDACTED_LENGTH = 4;
const MIN_KEY_LINE_LENGTH = 16;
/** Captures the value of a property such as `"Authorization": "Bearer TOKEN"`, without the scheme. */
const JSON_SECRET_PROPERTY =
  /(?:key|token|secret|password|authorization)"\s*:\s*"(?:(?:Bearer|Basic|Token) )?([^"]+)"/gi;

export function toPlaceholder(name: string): string {
  return `\${${name}}`;
}

/** Replaces the placeholder of each secret that has a value. */
export function resolveText(text: string, secrets: MarkedLaunch['secrets'] = {}): string {
  if (!text.includes('${')) return text;
  const replacements = Object.entries(secrets).flatMap(([name, { value }]) =>
    value === undefined ? [] : [[toPlaceholder(name), value] as const],
  );
  return replaceTokens(text, new Map(replacements));
}

/** The launch to start or connect with. Never store, log or list the result. */
export function resolveLaunch({ launch, secrets }: MarkedLaunch): TransportConfig {
  return mapTexts(launch, (text) => resolveText(text, secrets));
}

/** The names of the secrets without a value. A server that has any must not start. */
export function listMissingSecrets({ secrets = {} }: MarkedLaunch): string[] {
  return Object.keys(secrets).filter((name) => secrets[name]?.value === undefined);
}

export function assertSecretsPresent(server: ServerDraft): void {
  const names = listMissingSecrets(server);
  if (names.length === 0) return;
  const message = `${server.name} needs a value for ${new Intl.ListFormat('en').format(names)} before it can start.`;
  throw new AppError({ code: 'missing-secrets', message, remedy: 'enter-secrets' });
}

/** Keeps the marks and drops the values, for the database, the window and backups. */
export function omitSecretValues<Server extends MarkedLaunch>(server: Server): Server {
  const { secrets } = server;
  return {
    ...server,
    secrets: secrets && mapValues(secrets, ({ value: _value, ...mark }) => mark),
  };
}

/** Drops the secrets whose placeholder no longer occurs in the launch. */
export function pruneSecrets<Server extends MarkedLaunch>(server: Server): Server {
  const used = Object.entries(server.secrets ?? {}).filter(([name]) =>
    hasPlaceholder(server.launch, name),
  );
  return { ...server, secrets: Object.fromEntries(used) };
}

/** A name derived from `hint` that neither a secret nor a literal `${NAME}` of the launch has. */
export function createSecretName(hint: string, { launch, secrets = {} }: MarkedLaunch): string {
  const stem =
    hint
      .match(/[a-z\d]+/gi)
      ?.join('_')
      .toUpperCase() ?? 'SECRET';
  let name = stem;
  for (let suffix = 2; name in secrets || hasPlaceholder(launch, name); suffix++) {
    name = `${stem}_${suffix}`;
  }
  return name;
}

/**
 * The texts to redact for these secret values, longest first. A server may print only a part of a
 * value: the token of `Bearer TOKEN`, the password of a URL, or a key inside JSON.
 */
export function toRedactionList(values: (string | undefined)[]): string[] {
  const texts = values.flatMap((value = '') => [
    value,
    /^(?:Bearer|Basic|Token) (.+)/i.exec(value)?.[1] ?? '',
    /:\/\/[^/:@]*:(.+)@/.exec(value)?.[1] ?? '',
    ...Array.from(value.matchAll(JSON_SECRET_PROPERTY), ([, text = '']) => text),
  ]);
  return [...new Set(texts.flatMap((text) => [text, decodePercentEscapes(text)]))]
    .filter((text) => text.length >= MIN_REDACTED_LENGTH)
    .sort((a, b) => b.length - a.length);
}

/** Every form in which a server's output can contain one of `secrets`, longest first. */
export function listEncodings(secrets: readonly string[]): string[] {
  const escapeJson = (text: string): string => JSON.stringify(text).slice(1, -1);
  const encodings = secrets.flatMap((secret) => [
    secret,
    escapeJson(secret),
    // A tool's text is often JSON itself, inside the JSON of its message.
    escapeJson(escapeJson(secret)),
    encodeURIComponent(secret.toWellFormed()),
    // A multi-line key can be printed line by line, or with other line endings.
    ...secret.split(/\r?\n/).filter((line) => line.length >= MIN_KEY_LINE_LENGTH),
  ]);
  return [...new Set(encodings)].filter(Boolean).sort((a, b) => b.length - a.length);
}

function decodePercentEscapes(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** The texts to redact from a server's output, longest first. */
export function listSecretValues({ secrets = {} }: Pick<MarkedLaunch, 'secrets'>): string[] {
  return toRedactionList(Object.values(secrets).map(({ value }) => value));
}

function hasPlaceholder(launch: TransportConfig, name: string): boolean {
  return listTexts(launch).some((text) => text.includes(toPlaceholder(name)));
}
