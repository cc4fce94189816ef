import { expect, it } from 'vitest';
import { parseModelName } from '../../../../src/main/models/ollama/model-management.ts';

it.each([
  [' $ ollama run gemma3:4b\n', 'gemma3:4b'],
  ['https://ollama.com/library/gemma3:4b', 'gemma3:4b'],
  ['ollama.com/someone/tuned/', 'someone/tuned'],
  ['https://huggingface.co/maker/tuned-GGUF', 'hf.co/maker/tuned-GGUF'],
])('parseModelName extracts the name from %j', (text, name) => {
  expect(parseModelName(text)).toBe(name);
});
