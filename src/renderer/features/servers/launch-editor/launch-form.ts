import { listTexts, mapTexts } from '../../../../shared/launch-texts.ts';
import { proposeSecrets } from '../../../../shared/secret-classifier.ts';
import {
  createSecretName,
  type MarkedLaunch,
  pruneSecrets,
  resolveLaunch,
  resolveText,
  toPlaceholder,
} from '../../../../shared/secrets.ts';
import {
  httpUrlSchema,
  type ServerSecrets,
  type TransportConfig,
} from '../../../../shared/servers.ts';

export type Pair = [name: string, value: string];

/** A launch while it is edited. Its texts have a placeholder for each of `secrets`. */
export interface LaunchForm {
  /** Its variables or headers are ignored in favor of `pairs`, whose names may be empty or repeated. */
  launch: TransportConfig;
  pairs: Pair[];
  secrets: ServerSecrets;
  /** The texts that already had their marks. Other texts are classified when the form is saved. */
  initialTexts: string[];
  /** The texts that the user marked plain, which stay plain while they are edited. */
  plainTexts: string[];
}

/** Returns `form` with `text` at one position of its launch. */
export type SetText = (form: LaunchForm, text: string) => LaunchForm;

export function createLaunchForm({ launch, secrets = {} }: MarkedLaunch): LaunchForm {
  const pairs = Object.entries(launch.kind === 'stdio' ? launch.env : launch.headers);
  return { launch, pairs, secrets, initialTexts: listTexts(launch), plainTexts: [] };
}

function toLaunch({ launch, pairs }: LaunchForm): TransportConfig {
  const namedPairs = pairs
    .map(([name, value]): Pair => [name.trim(), value])
    .filter(([name]) => name);
  if (launch.kind === 'remote') {
    const oauth = launch.oauth?.clientId ? launch.oauth : undefined;
    return { ...launch, url: launch.url.trim(), headers: Object.fromEntries(namedPairs), oauth };
  }
  const cwd = launch.cwd?.trim() || undefined;
  return { ...launch, command: launch.command.trim(), env: Object.fromEntries(namedPairs), cwd };
}

function getUsedSecrets(form: LaunchForm): ServerSecrets {
  const { launch, pairs } = form;
  const fixedPart = launch.kind === 'stdio' ? { ...launch, env: {} } : { ...launch, headers: {} };
  const texts = [...listTexts(fixedPart), ...pairs.map(([, value]) => value)];
  const usedNames = texts.flatMap((text) => listSecretNames(form, text));
  return Object.fromEntries(
    Object.entries(form.secrets).filter(([name]) => usedNames.includes(name)),
  );
}

/** The launch to save, with secrets proposed for its new texts. `tokens` are fields to fill later. */
export function toMarkedLaunch(form: LaunchForm, tokens: string[] = []): Required<MarkedLaunch> {
  const launch = toLaunch(form);
  const proposed = proposeSecrets(launch, [
    ...tokens,
    ...Object.keys(form.secrets).map(toPlaceholder),
  ]);
  const proposedTexts = listTexts(proposed.launch);
  const replacements = new Map(
    listTexts(launch)
      .map((text, index) => [text, proposedTexts[index]] as const)
      .filter(([text, marked]) => text !== marked)
      .filter(([text]) => !form.initialTexts.includes(text) && !form.plainTexts.includes(text)),
  );
  return pruneSecrets({
    launch: mapTexts(launch, (text) => replacements.get(text) ?? text),
    secrets: { ...form.secrets, ...proposed.secrets },
  });
}

/** Replaces `text.slice(start, end)` with a new secret that is named after `hint`. */
export function markSecret(
  form: LaunchForm,
  setText: SetText,
  {
    text,
    hint,
    start = 0,
    end = text.length,
  }: { text: string; hint: string; start?: number; end?: number },
): LaunchForm {
  const span = text.slice(start, end);
  // Drops the secrets that only `span` used, so that their names can be used again.
  const rest = setText(form, text.slice(0, start) + text.slice(end));
  const secrets = getUsedSecrets(rest);
  const name = createSecretName(hint, { launch: toLaunch(rest), secrets });
  const isPermanent = listSecretNames(form, span).some((inner) => form.secrets[inner]?.isPermanent);
  const secret = { value: resolveText(span, form.secrets), ...(isPermanent && { isPermanent }) };
  const marked = text.slice(0, start) + toPlaceholder(name) + text.slice(end);
  return setText({ ...form, secrets: { ...secrets, [name]: secret } }, marked);
}

/** Puts the value of the secret `name` into every text that has its placeholder. */
export function markPlain(form: LaunchForm, name: string): LaunchForm {
  const { [name]: secret = {}, ...secrets } = form.secrets;
  const plainTexts = [...form.plainTexts];
  function inlineSecret(text: string): string {
    const resolved = resolveText(text, { [name]: secret });
    if (resolved !== text) plainTexts.push(resolved);
    return resolved;
  }
  const launch = mapTexts(form.launch, inlineSecret);
  const pairs = form.pairs.map(([key, value]): Pair => [key, inlineSecret(value)]);
  return { ...form, launch, pairs, secrets, plainTexts };
}

export function listSecretNames({ secrets }: LaunchForm, text: string): string[] {
  return Object.keys(secrets).filter((name) => text.includes(toPlaceholder(name)));
}

/** A three-way merge by key, in which `incoming` wins wherever it differs from `base`. */
function mergeRecords<Item extends object>(base: Item, local: Item, incoming: Item): Item {
  const keys = Object.keys({ ...local, ...incoming }) as (keyof Item)[];
  const entries = keys.flatMap((key) => {
    const source = JSON.stringify(base[key]) === JSON.stringify(incoming[key]) ? local : incoming;
    return key in source ? [[key, source[key]]] : [];
  });
  return Object.fromEntries(entries) as Item;
}

/** Applies the edits that turned `base` into `edited` to `next`, which has the same kind. */
export function rebaseLaunchForm(
  base: LaunchForm,
  edited: LaunchForm,
  next: LaunchForm,
): LaunchForm {
  const [basePairs, nextPairs] = [new Map(base.pairs), new Map(next.pairs)];
  const isUnchanged = ([name]: Pair): boolean => basePairs.get(name) === nextPairs.get(name);
  const launch = mergeRecords(base.launch, edited.launch, next.launch);
  const pairs = [
    ...next.pairs.filter((pair) => !isUnchanged(pair)),
    ...edited.pairs.filter(isUnchanged),
  ];
  // A text from `next` may need a secret that was marked plain or renamed in `edited`.
  const secrets = { ...next.secrets, ...mergeRecords(base.secrets, edited.secrets, next.secrets) };
  return { ...next, launch, pairs, secrets, plainTexts: edited.plainTexts };
}

/** Why the command or URL cannot be saved, if it cannot. */
export function validateTarget(marked: MarkedLaunch): string | undefined {
  const launch = resolveLaunch(marked);
  if (launch.kind === 'stdio') return launch.command.trim() ? undefined : 'Name a program.';
  const isValid =
    /^\s*https?:\/\//i.test(launch.url) && httpUrlSchema.safeParse(launch.url).success;
  return isValid ? undefined : 'Enter an address that starts with http:// or https://.';
}

/** Sets the Authorization header. `pasted` may include the header's name or scheme. */
export function setBearerToken(marked: MarkedLaunch, pasted: string): MarkedLaunch {
  if (marked.launch.kind !== 'remote') return marked;
  const value = pasted.trim().replace(/^(authorization:\s*)?(bearer\s+)?/i, '');
  const pairs = Object.entries(marked.launch.headers).filter(
    ([name]) => !/^authorization$/i.test(name),
  );
  const headers = Object.fromEntries(pairs);
  const { launch, secrets } = pruneSecrets({ ...marked, launch: { ...marked.launch, headers } });
  const name = createSecretName('TOKEN', { launch, secrets });
  return {
    launch: { ...launch, headers: { ...headers, Authorization: `Bearer ${toPlaceholder(name)}` } },
    secrets: { ...secrets, [name]: { value, isPermanent: true } },
  };
}
