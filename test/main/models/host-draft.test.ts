import { describe, expect, it } from 'vitest';
import { createHostFromDraft } from '../../../src/main/models/host-draft.ts';

describe('a host created from a draft', () => {
  const saved = {
    id: 'a',
    name: 'Attic',
    provider: 'openai',
    url: 'http://attic/v1',
    apiKey: 'k1',
  };
  const getKeyAfter = (change) =>
    createHostFromDraft({ ...saved, apiKey: undefined, ...change }, saved).apiKey;

  it('is named after its URL when it has no name', () => {
    expect(createHostFromDraft({ name: ' ', provider: 'ollama', url: 'attic' }).name).toBe(
      'attic:11434',
    );
  });

  it('keeps its key until it is replaced or emptied', () => {
    expect(getKeyAfter({ url: 'attic:9000' })).toBe('k1');
    expect(getKeyAfter({ apiKey: ' "Bearer k2"\n' })).toBe('k2');
    expect(getKeyAfter({ apiKey: '' })).toBeUndefined();
  });

  it('keeps its key for another name of this computer', () => {
    const local = { ...saved, url: 'http://127.0.0.1:9000/v1' };
    const draft = { ...local, apiKey: undefined, url: 'localhost:9000' };
    expect(createHostFromDraft(draft, local).apiKey).toBe('k1');
  });

  it('needs its key replaced or emptied before it moves to another machine', () => {
    expect(() => getKeyAfter({ url: 'cellar' })).toThrow(/saved key is for attic/);
    expect(getKeyAfter({ url: 'cellar', apiKey: '' })).toBeUndefined();
  });

  it('rejects a key that is not a valid header value', () => {
    expect(() => getKeyAfter({ apiKey: 'k\r\nx-other: 1' })).toThrow(/API key/);
  });
});
