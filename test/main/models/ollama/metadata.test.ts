import { describe, expect, it } from 'vitest';
import { getDefaultContextWindow } from '../../../../src/main/models/ollama/context-window.ts';
import { readMetadata } from '../../../../src/main/models/ollama/metadata.ts';
import { TEMPLATES } from '../../../support/tool-templates.ts';

const GIB = 2 ** 30;
const host = { id: 'ollama', url: 'http://127.0.0.1:1' };
const parseShowResponse = (response) =>
  readMetadata(host, { name: 'm' }, { capabilities: ['tools'], ...response });

describe('native tools', () => {
  it.each(TEMPLATES)('are $native for a template that $behavior', ({ template, native }) => {
    expect(parseShowResponse({ template }).nativeTools).toBe(native);
  });

  it('are true for a tool printed without json from Ollama 0.40 on', () => {
    const response = { capabilities: ['tools'], template: '{{ range .Tools }}{{ . }}{{ end }}' };
    expect(readMetadata(host, { name: 'm' }, response, '0.40.26').nativeTools).toBe(true);
  });

  it('do not depend on the template when a built-in renderer replaces it', () => {
    const { template } = TEMPLATES.find(({ native }) => !native);
    expect(
      parseShowResponse({ template, modelfile: 'FROM x\nRENDERER gemma4\n' }).nativeTools,
    ).toBe(true);
  });
});

describe('the default context window', () => {
  const { cacheBytesPerToken } = parseShowResponse({
    model_info: {
      'x.block_count': 36,
      'x.attention.head_count': 32,
      'x.attention.head_count_kv': 8,
      'x.embedding_length': 4096,
      'x.vision.block_count': 1,
    },
  });
  const model = { weightBytes: 4.5 * GIB, cacheBytesPerToken };

  it.each([
    [{ memoryBytes: 8 * GIB }, 4096],
    [{ memoryBytes: 16 * GIB }, 8192],
    [{ memoryBytes: 32 * GIB }, 16_384],
    [{ memoryBytes: 32 * GIB, weightBytes: 18 * GIB }, 8192],
    [{}, 8192],
    [{ memoryBytes: 32 * GIB, configured: 3000 }, 3000],
    [{ memoryBytes: 32 * GIB, loaded: 8192 }, 8192],
    [{ memoryBytes: 16 * GIB, loaded: 2048 }, 8192],
    [{ configured: 32_768, loaded: 8192 }, 8192],
  ])('for %j is %i', (inputs, expected) => {
    expect(getDefaultContextWindow({ ...model, ...inputs })).toBe(expected);
  });
});
