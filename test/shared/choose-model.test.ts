import { expect, test } from 'vitest';
import { chooseModel } from '../../src/shared/choose-model.ts';

const otherModel = { hostId: 'studio', name: 'spare' };
const createStatuses = (state) => [
  { host: { id: 'ollama' }, state, models: [] },
  { host: { id: 'studio' }, state: 'ready', models: [{ ...otherModel, remote: false }] },
];

test.each(['checking', 'stopped'])(
  'while Ollama is %s, only a saved default is chosen',
  (state) => {
    expect(chooseModel(createStatuses(state))).toBeUndefined();
    expect(chooseModel(createStatuses(state), otherModel)).toEqual(otherModel);
  },
);

test.each(['missing', 'ready'])(
  "if Ollama is %s with no model, another host's is chosen",
  (state) => {
    expect(chooseModel(createStatuses(state))).toEqual(otherModel);
  },
);
