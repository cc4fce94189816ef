import { isSecretName } from '../../../shared/secret-classifier.ts';
import type { PlaceholderField } from '../../../shared/server-candidates.ts';

/** An example value from documentation that the user must replace, such as `<your key>`. */
export interface SampleValue {
  text: string;
  offset: number;
  /** The variable, header, parameter or long option that it is the value of. */
  name?: string;
}

const SAMPLE_PATTERNS = [
  /<[a-z][\w ./-]{0,80}>(?![^<]{0,200}<\/)/,
  /\$?\{\{ ?[a-z][\w.-]{0,80} ?\}\}/,
  /(?<=^|[\s=:/"'])your[-_][\w-]{2,60}(?=$|[\s&/@"'])/,
  /(?<=^|[\s=])(?:[\w-]{2,60}[-_]here|replace[-_]?me|change[-_]me)(?=$|&)/,
  /(?<=^|[\s=])(?:[sp]k|gh[pousr]|github_pat|glpat|xox[a-z]|hf)(?:[-_][a-z]{1,8})?[-_](?:your[\w-]*|x{3,}|\.{3}|…)(?=$|&)/,
  /(?<=^|=)(?:\/absolute|\/full)?\/path\/to\/[^:,]{0,200}/,
];
const SAMPLE = new RegExp(SAMPLE_PATTERNS.map(({ source }) => source).join('|'), 'gi');

/** Too common for other values, but no real key is empty or looks like this. */
const SAMPLE_SECRET =
  /^$|\.{3}|…|\*{3}|(?:^|[-_])x{3,}(?:$|[-_])|x{8}|(?:^|[-_ [])(?:your|replace|insert|paste|enter|todo|placeholder)(?:$|[-_ \]]|api|key|token|secret|pass)/i;

/** Finds the sample values in `text`, which is the value of `name` if that is given. */
export function findSampleValues(text: string, name?: string): SampleValue[] {
  const getName = (offset: number): string | undefined =>
    name ?? /(\w[\w-]{0,64})(?:=|: ?)(?:Bearer )?$/.exec(text.slice(0, offset).slice(-80))?.[1];
  const samples = Array.from(text.matchAll(SAMPLE), ({ 0: match, index }) => ({
    text: match,
    offset: index,
    name: /^[^\s:]*:\/\/[^?]*$/.test(text.slice(0, index)) ? undefined : getName(index),
  }));
  if (samples.length > 0 || text.includes('${')) return samples;
  const offset = /^(?:[\w-]+=(?!=))?(?:Bearer )?/.exec(text)?.[0].length ?? 0;
  const sample = { text: text.slice(offset), offset, name: getName(offset) };
  const isBase64Padding = name !== undefined && text.endsWith('=');
  return !isBase64Padding && isSecretName(sample.name ?? '') && SAMPLE_SECRET.test(sample.text)
    ? [sample]
    : [];
}

/** The field that asks for the real value, with the sample's text as its token. */
export function toSampleField({ text: token, name }: SampleValue): PlaceholderField {
  const description = token
    .replace(/^\$?\{\{ ?| ?\}\}$/g, '')
    .replace(/^<(.)(.*)>$/, (_, first: string, rest: string) => first.toUpperCase() + rest);
  const isDescriptive = /^[</]/.test(token) && (name === undefined || name.startsWith('--'));
  const label = isDescriptive ? description : (name?.replace(/^--/, '') ?? description);
  if (/^\/|path|dir|folder/i.test(token)) {
    const isFile = /\.\w+>?$/.test(token);
    const pathLabel = label.startsWith('/') ? `${isFile ? 'File' : 'Folder'} (${label})` : label;
    return { token, label: pathLabel, kind: isFile ? 'file' : 'directory', required: true };
  }
  const isSecret = [name ?? '', description.replace(/[-_]here$/i, '')].some(isSecretName);
  return { token, label, kind: isSecret ? 'secret' : 'text', required: true };
}
