import {
  findPositionalArguments,
  findTargetIndex,
  isInlineScript,
  isSelfDescribing,
} from './command-arguments.ts';
import { mapValues } from './json.ts';
import { listTexts, mapTexts, replaceTokens } from './launch-texts.ts';
import {
  createSecretName,
  type MarkedLaunch,
  pruneSecrets,
  resolveText,
  toPlaceholder,
} from './secrets.ts';
import type { ServerSecrets, TransportConfig } from './servers.ts';

/** Marks `value` as a secret named after `hint`, and returns the text that replaces it. */
type Mark = (hint: string, value: string) => string;

const SECRET_WORD =
  /token|secret|passw|pass(?:phrase|code)|cred(?:s|ential)|(?:api|access|private).?key|cookie|signature|bearer|authorization|webhook/;
const SECRET_SUFFIX = /(^|[^a-z])(key|pass|pwd?|pat|pin|auth|sig|dsn)$/;
const PLAIN_NAME =
  /(^|[^a-z])(tz|(time)?zone|lang(uage)?|locale|lc_\w+|env|level|mode|debug|host(name)?|port|dir(ectory)?|path|file|home|model|user(name)?|e?mail|format|encoding|transport|timeout|version|accept|content-type|user-agent)$/i;
/** A short number, a boolean, a path, a time zone, a cloud region or an IP address. */
const PLAIN_VALUE =
  /^(?:\d{1,5}|true|false|yes|no|on|off|(?:[/~]|\.\.?[/\\]|[a-z]:[/\\]).*|(?:Africa|America|Asia|Australia|Europe|Pacific)\/\w+|UTC|[a-z]{2}-[a-z]+-\d|localhost|\d+(?:\.\d+){3})$/i;
const PORT_OR_VERSION = /^(?!\d{6})[\d.:-]+(?:\/\w+)?$/;
const PREFIXED_KEY =
  /\b(?:[sprx]k[-_]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|hf_|AKIA|AIza|eyJ)[\w.-]{12,}/g;
const URL_PATTERN = /\b[a-z][a-z\d+]{1,20}:\/\/[^\s"']+/gi;
/** A password often has an unescaped `/`, `@`, `#` or `?`; a port is not a password. */
const USER_INFO = /^([^/]+\/\/)([^/?#:[]*:(?!\d+[/?#]).*|[^/?#]+)@/;
const VARIABLE_REFERENCE = /^(?:\w+ )?\$(?:\{[^{}]+\}|[A-Z_]+|[@*\d])$/;
const SHELL_COMMAND = /(?:"[^"]*"|'[^']*'|[^;|&\n()"'])+/g;
const SHELL_WORD = /(?:"[^"]*"|'[^']*'|[^\s"'])+/g;

export function isSecretName(name: string): boolean {
  const words = name.replace(/([a-z])([A-Z])/g, '$1_$2').toLowerCase();
  if (/^--no-|[^a-z](file|path|dir|(?<!webhook.)url|tokens)$|tokenizer/.test(words)) return false;
  return SECRET_WORD.test(words) || SECRET_SUFFIX.test(words);
}

/** A long run of letters and digits is probably a key; words joined by dashes are not. */
function looksRandom(text: string): boolean {
  if (!/^[\w+=%-]{16,}$/.test(text)) return false;
  return text.split(/[-_]/).some((run) => run.length >= 8 && /\d/.test(run) && /[a-z]/i.test(run));
}

/** Letters with a digit or a symbol. Words, numbers and names such as `db-2.lan` do not match. */
function looksLikePassword(text: string): boolean {
  if (text.length < 4 || !/[a-z]/i.test(text) || /\s/.test(text)) return false;
  return /[!#$%&*+?^]/.test(text) || (/[\d@]/.test(text) && !/[-_.:/]/.test(text));
}

function markInUrl(url: string, mark: Mark): string {
  return url
    .replace(USER_INFO, (_, scheme: string, userInfo: string) => {
      const user = userInfo.slice(0, userInfo.indexOf(':') + 1);
      return `${scheme}${user}${mark('PASSWORD', userInfo.slice(user.length))}@`;
    })
    .replace(/(?<=[^/]\/)[^/?#]+/g, (part) => (looksRandom(part) ? mark('URL_KEY', part) : part))
    .replace(/(?<=[?&#])([^=&#?]+)=([^&#]+)/g, (pair, name: string, value: string) => {
      const isPlain = !isSecretName(name) && /^(?:[a-z,]{1,12}|\d{1,5})$/.test(value);
      return isPlain ? pair : `${name}=${mark(name, value)}`;
    });
}

/** Marks the secrets inside JSON, a connection string or source code. */
function markInText(text: string, mark: Mark): string {
  const assignment = /(?<![\w/@-])([\w-]{1,64})(["']?\s?[=:]\s?|\s)/g;
  const value = /(["']?)((?:Bearer |Basic )?)((?<=["'](?:\w+ )?)[^"']+|[^\s"';&,]+)/y;
  let result = '';
  let offset = 0;
  for (const { 0: prefix, 1: name = '', 2: separator = '', index } of text.matchAll(assignment)) {
    const isAssigned = separator.trim() !== '' || name.startsWith('-');
    if (index < offset || !isAssigned || !isSecretName(name)) continue;
    value.lastIndex = index + prefix.length;
    const secret = value.exec(text)?.[3];
    if (secret === undefined) continue;
    result += text.slice(offset, value.lastIndex - secret.length) + mark(name, secret);
    offset = value.lastIndex;
  }
  return (result + text.slice(offset))
    .replace(URL_PATTERN, (url) => markInUrl(url, mark))
    .replace(PREFIXED_KEY, (key) => mark('API_KEY', key));
}

/** The value of a variable or header is secret unless its name or format shows that it is plain. */
function markNamedValue(name: string, value: string, mark: Mark): string {
  const isPlain =
    (PLAIN_NAME.test(name) && !looksRandom(value)) ||
    (PLAIN_VALUE.test(value) && !/^\/[\w+/]{24,}=+$/.test(value)) ||
    /^[a-z][a-z\d+]*:\/\/\S+$/i.test(value);
  if (isPlain && !isSecretName(name)) return markInText(value, mark);
  const scheme = /^(?:Bearer|Basic|Token) /i.exec(value)?.[0] ?? '';
  return scheme + mark(name, value.slice(scheme.length));
}

function markOptionValue(option: string, value: string, mark: Mark): string {
  if (isSecretName(option)) return mark(option, value);
  const [, name, separator = '', rest = ''] = /^([\w-]+)(=|:\s*)(.+)$/s.exec(value) ?? [];
  const takesPairs = separator === '=' ? /^(-e|--env|-H|--headers?)$/ : /^(-H|--headers?)$/;
  if (name && takesPairs.test(option)) return name + separator + markNamedValue(name, rest, mark);
  if (PLAIN_VALUE.test(value) || PORT_OR_VERSION.test(value) || isSelfDescribing(value)) {
    return markInText(value, mark);
  }
  if (looksRandom(value)) return mark('KEY', value);
  if (/^-(p|P)$/.test(option)) return mark('PASSWORD', value);
  // Except for a user or a variable's name, one letter says nothing about the value.
  if (/^-\w$/.test(option) && !/^(-[uU] [\w.-]+|-e [A-Z\d_]+)$/.test(`${option} ${value}`)) {
    return mark('ARGUMENT', value);
  }
  const isSecret = option.length > 2 && !PLAIN_NAME.test(option) && looksLikePassword(value);
  return isSecret ? mark(option, value) : markInText(value, mark);
}

function markInArguments(command: string, args: string[], mark: Mark): string[] {
  const positionalIndexes = findPositionalArguments(command, args);
  const targetIndex = findTargetIndex([command, ...args]) - 1;
  const hasUser = args.some((arg) => /^(?:-[uU]|--user(?:name)?)(?:=|$)/.test(arg));
  return args.map((arg, index) => {
    if (isInlineScript(command, args, index)) return markInScript(arg, mark);
    const previous = args[index - 1] ?? '';
    const isOption = /^--?[\w-]+$/.test(previous) && !arg.startsWith('--');
    // Up to the target, a short option belongs to the runner, as in `npx -y tides`.
    const isRunnerOption = index <= targetIndex && /^-\w$/.test(previous) && !arg.includes('=');
    const isPassword = hasUser && /^-[pP]$/.test(previous) && !PORT_OR_VERSION.test(arg);
    if (isPassword) return mark('PASSWORD', arg);
    if (isOption && isSecretName(previous)) return mark(previous, arg);
    const [, option, value = ''] = /^(--?[\w-]+)=(.+)$/s.exec(arg) ?? [];
    if (option) return `${option}=${markOptionValue(option, value, mark)}`;
    if (/^-p(?!ort$|ath$)[^=]{3,}$/.test(arg) && index > targetIndex) {
      return `-p${markOptionValue('-p', arg.slice(2), mark)}`;
    }
    if (positionalIndexes.has(index)) {
      const marked = markInText(arg, mark);
      return /\$\{\w+\}/.test(marked) ? marked : mark(looksRandom(arg) ? 'KEY' : 'ARGUMENT', arg);
    }
    const [, name = '', assigned = ''] = /^(\w[\w-]*)=(.+)$/s.exec(arg) ?? [];
    if (isSecretName(name)) return `${name}=${mark(name, assigned)}`;
    const isValue = isOption && !isRunnerOption && index !== targetIndex;
    return isValue ? markOptionValue(previous, arg, mark) : markInText(arg, mark);
  });
}

/** Classifies each command of a script as a launch of its own, keeping quotes and spacing. */
function markInScript(script: string, mark: Mark): string {
  return markInText(script, mark).replace(SHELL_COMMAND, (line) => {
    const quotedWords = line.match(SHELL_WORD) ?? [];
    const words = quotedWords.map((word) => word.replace(/^(["'])([^"']*)\1$/, '$2'));
    const commandIndex = words.findIndex((word) => !/^(\w+=|(exec|env|export|set)$)/.test(word));
    const prefixLength = commandIndex === -1 ? words.length : commandIndex + 1;
    const marked = [
      ...words.slice(0, prefixLength).map((word) => {
        const [, name, quote = '', value = ''] = /^(\w+)=(["']?)(.+)\2$/s.exec(word) ?? [];
        if (name) return `${name}=${quote}${markNamedValue(name, value, mark)}${quote}`;
        return word;
      }),
      ...markInArguments(words[commandIndex] ?? '', words.slice(prefixLength), mark),
    ];
    let index = -1;
    return line.replace(SHELL_WORD, (word) =>
      word.replace(words[++index] ?? '', () => marked[index] ?? ''),
    );
  });
}

function markInLaunch(launch: TransportConfig, mark: Mark): TransportConfig {
  const markValues = (record: Record<string, string>): Record<string, string> =>
    mapValues(record, (value, name) => markNamedValue(name, value, mark));
  if (launch.kind === 'stdio') {
    const env = markValues(launch.env);
    return { ...launch, args: markInArguments(launch.command, launch.args, mark), env };
  }
  const { url, headers, oauth } = launch;
  const marked = { ...launch, headers: markValues(headers), url: markInUrl(url, mark) };
  if (!oauth?.clientSecret) return marked;
  return {
    ...marked,
    oauth: { ...oauth, clientSecret: mark('CLIENT_SECRET', oauth.clientSecret) },
  };
}

/**
 * Proposes which values of `launch` are secret, erring towards secret. Resolving the result gives
 * `launch` again. A value that holds one of `tokens` is still to be filled in: it is left as it
 * is, and the token is reported in `secretTokens` if its value would be secret.
 */
export function proposeSecrets(
  launch: TransportConfig,
  tokens: string[] = [],
): Required<MarkedLaunch> & { secretTokens: Set<string> } {
  const secrets: ServerSecrets = {};
  const secretTokens = new Set<string>();
  const placeholdersByValue = new Map<string, string>();

  // A token such as `${input:key}` must not be parsed, so each is replaced with an opaque word.
  const tokensByWord = new Map(
    tokens.map((token, index) => [`${token[0]}x${String.fromCodePoint(0xf0000 + index)}`, token]),
  );
  const wordsByToken = new Map(Array.from(tokensByWord, ([word, token]) => [token, word]));
  const opaqueLaunch = mapTexts(launch, (text) => replaceTokens(text, wordsByToken));

  const marked = markInLaunch(opaqueLaunch, (hint, text) => {
    const foundTokens = [...tokensByWord].filter(([word]) => text.includes(word));
    for (const [, token] of foundTokens) secretTokens.add(token);
    if (text === '' || foundTokens.length > 0 || VARIABLE_REFERENCE.test(text)) return text;
    const value = resolveText(text, secrets);
    const name = createSecretName(hint, { launch, secrets });
    secrets[name] = { value };
    // A plain word can recur by chance.
    const isDistinctive = value.length >= 8 && !/^(?:[a-z]+|[A-Z_]+)$/.test(value);
    if (isDistinctive) placeholdersByValue.set(value, toPlaceholder(name));
    return toPlaceholder(name);
  });

  // Marks the other occurrences of each value, outside the placeholders, and restores the tokens.
  const placeholders = Object.keys(secrets).map(toPlaceholder);
  const replacements = new Map([
    ...placeholdersByValue,
    ...placeholders.map((placeholder) => [placeholder, placeholder] as const),
    ...tokensByWord,
  ]);
  const result = mapTexts(marked, (text) => replaceTokens(text, replacements));
  return { ...pruneSecrets({ launch: result, secrets }), secretTokens };
}

/**
 * Gives a server that has no marks yet its proposed ones. Format 1 wrote `${NAME}` in place of a
 * secret without recording that it had, so such a placeholder becomes a secret without a value.
 */
export function classifyServer<Server extends MarkedLaunch>(server: Server): Server {
  if (server.secrets) return server;
  const missingNames = findUnresolvedNames(server.launch);
  const { launch, secrets } = proposeSecrets(server.launch, missingNames.map(toPlaceholder));
  const missing = missingNames.map((name) => [name, {}] as const);
  return { ...server, launch, secrets: { ...secrets, ...Object.fromEntries(missing) } };
}

/** Skips references that a script or a wrapper such as mcp-remote resolves from its environment. */
function findUnresolvedNames(launch: TransportConfig): string[] {
  const { command = '', args = [], env = {} } = launch.kind === 'stdio' ? launch : {};
  const scripts = args.filter((_, index) => isInlineScript(command, args, index));
  return listTexts(launch).flatMap((text) =>
    Array.from(text.matchAll(/\$\{([A-Z\d_]+)\}/g), ([, name = '']) => name).filter((name) => {
      const isInEnvironment = env[name]?.includes(toPlaceholder(name)) === false;
      return !isInEnvironment && (!scripts.includes(text) || isSecretName(name));
    }),
  );
}
