import { describe, expect, it } from 'vitest';
import { parseOllamaUrl, parseOpenAiUrl } from '../../../src/main/models/host-url.ts';

describe('host URLs', () => {
  it.each([
    [undefined, 'http://127.0.0.1:11434'],
    ['  ', 'http://127.0.0.1:11434'],
    [':9000', 'http://127.0.0.1:9000'],
    ['0.0.0.0', 'http://127.0.0.1:11434'],
    ['::', 'http://[::1]:11434'],
    ['::1', 'http://[::1]:11434'],
    ['[::]:9000', 'http://[::1]:9000'],
    ['[fd00::5]', 'http://[fd00::5]:11434'],
    ['"attic:9000"', 'http://attic:9000'],
    ['attic:80', 'http://attic'],
    ['attic/models/', 'http://attic:11434/models'],
    ['http://attic', 'http://attic'],
    ['http://:9000', 'http://127.0.0.1:9000'],
    ['HTTPS://Attic.example/ollama/api/', 'https://attic.example/ollama'],
    ['http://0.0.0.0:9000/v1', 'http://127.0.0.1:9000'],
  ])('parses the Ollama URL %s', (input, url) => {
    expect(parseOllamaUrl(input)).toBe(url);
    expect(parseOllamaUrl(url)).toBe(url);
  });

  it.each([
    ['localhost:9000', 'http://localhost:9000/v1'],
    ['attic.tail1.ts.net', 'http://attic.tail1.ts.net/v1'],
    ['attic.local', 'http://attic.local/v1'],
    ['llm.example.com/api/v1/', 'https://llm.example.com/api/v1'],
    ['https://example.com/v1beta/openai/chat/completions', 'https://example.com/v1beta/openai'],
  ])('parses the OpenAI-compatible URL %s', (input, url) => {
    expect(parseOpenAiUrl(input)).toBe(url);
  });

  it.each(['ftp://attic', 'two words', 'attic:99999', 'http://me:secret@attic'])(
    'rejects %s',
    (input) => {
      expect(() => parseOllamaUrl(input)).toThrow(/address/);
    },
  );
});
