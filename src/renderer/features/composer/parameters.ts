import { z } from 'zod';
import { type ModelParameters, parametersSchema } from '../../../shared/models.ts';

export type NumberKey = Exclude<keyof ModelParameters, 'stop' | 'thinking'>;

export const NUMBER_PARAMETERS: Record<NumberKey, { label: string; hint: string }> = {
  window: { label: 'Window size', hint: 'Tokens held at once. More needs more memory.' },
  maxTokens: { label: 'Max tokens', hint: 'Ends a reply at this length.' },
  temperature: { label: 'Temperature', hint: 'Low is focused, high is varied.' },
  topK: { label: 'Top-k', hint: 'Picks among only this many of the likeliest tokens.' },
  topP: { label: 'Top-p', hint: 'Picks among the likeliest tokens up to this total chance.' },
  minP: { label: 'Min-p', hint: 'Drops tokens below this share of the best one’s chance.' },
  typicalP: { label: 'Typical-p', hint: 'Below 1, prefers tokens of ordinary surprise.' },
  seed: { label: 'Seed', hint: 'The same seed and prompt give the same reply.' },
  repeatWindow: { label: 'Repeat window', hint: 'Tokens checked for repeats; -1 checks all.' },
  repeatPenalty: { label: 'Repeat penalty', hint: 'Above 1, discourages recent tokens.' },
  presencePenalty: {
    label: 'Presence penalty',
    hint: 'Above 0, discourages any token used before.',
  },
  frequencyPenalty: { label: 'Frequency penalty', hint: 'Above 0, discourages tokens used often.' },
  keepTokens: {
    label: 'Keep tokens',
    hint: 'A long reply may push out all but these first tokens.',
  },
  batchSize: { label: 'Batch size', hint: 'Tokens read at a time. Less needs less memory.' },
  keepAlive: { label: 'Keep-alive', hint: 'Minutes it stays loaded when idle; -1 is for ever.' },
};

export const SAMPLING_KEYS: NumberKey[] = [
  'temperature',
  'topK',
  'topP',
  'minP',
  'typicalP',
  'seed',
];
export const REPETITION_KEYS: NumberKey[] = [
  'repeatWindow',
  'repeatPenalty',
  'presencePenalty',
  'frequencyPenalty',
];

export const PRESETS: Record<string, ModelParameters> = {
  Factual: { temperature: 0.2, topK: 20, topP: 0.8 },
  Balanced: { temperature: 0.7, topK: 40, topP: 0.9 },
  Creative: { temperature: 1.1, topK: 100, topP: 0.98, minP: 0.05 },
  'Fewer repeats': { repeatWindow: 256, repeatPenalty: 1.15, presencePenalty: 0.6 },
  Reproducible: { temperature: 0, seed: 1 },
};

/** A preset sets only the sampling and repetition parameters. */
const PRESET_KEYS = [...SAMPLING_KEYS, ...REPETITION_KEYS];

export function applyPreset(parameters: ModelParameters, preset: ModelParameters): ModelParameters {
  const next = { ...parameters };
  for (const key of PRESET_KEYS) delete next[key];
  return { ...next, ...preset };
}

export function usesPreset(parameters: ModelParameters, preset: ModelParameters): boolean {
  return PRESET_KEYS.every((key) => parameters[key] === preset[key]);
}

export function setParameter<Key extends keyof ModelParameters>(
  parameters: ModelParameters,
  key: Key,
  value: ModelParameters[Key],
): ModelParameters {
  const next = { ...parameters, [key]: value };
  if (value === undefined) delete next[key];
  return next;
}

/** Accepts "0,7" as a decimal, and "16,384", "16 384" or "16k" as an integer. */
export function parseParameter(key: NumberKey, text: string): { value?: number; error?: string } {
  const input = text.normalize('NFKC').replace('−', '-').trim();
  if (input === '') return {};
  const schema = parametersSchema.shape[key].unwrap();
  const { type, minimum, maximum } = z.toJSONSchema(schema);
  const isInteger = type === 'integer';
  const { data } = schema.safeParse(
    isInteger ? parseInteger(input) : Number(input.replace(',', '.')),
  );
  if (data !== undefined) return { value: data };
  return { error: `Enter a ${isInteger ? 'whole ' : ''}number${formatRange(minimum, maximum)}.` };
}

function parseInteger(input: string): number {
  if (/^\d+k$/i.test(input)) return Number(input.slice(0, -1)) * 1024;
  return Number(/^\d{1,3}([,. ]\d{3})+$/.test(input) ? input.replaceAll(/\D/g, '') : input);
}

function formatRange(minimum = -Infinity, maximum = Infinity): string {
  if (minimum <= Number.MIN_SAFE_INTEGER) return '';
  if (maximum >= Number.MAX_SAFE_INTEGER) return ` of at least ${minimum}`;
  return ` from ${minimum} to ${maximum.toLocaleString('en')}`;
}

/** One sequence per line. A line break inside one is written `\n`, and a backslash `\\`. */
export function parseStops(text: string): string[] | undefined {
  const lines = text.split('\n').filter(Boolean);
  const unescape = (_: string, letter: string): string => (letter === 'n' ? '\n' : letter);
  return lines.length > 0
    ? lines.map((line) => line.replaceAll(/\\([n\\])/g, unescape))
    : undefined;
}

export function formatStops(stops: string[] = []): string {
  return stops.map((stop) => stop.replaceAll('\\', '\\\\').replaceAll('\n', '\\n')).join('\n');
}
