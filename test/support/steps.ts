/** Fields of a fake model that gets constrained steps instead of native calls. */
export const SMALL_MODEL = { parameterCount: 3e9, capabilities: ['completion'] };

/** A small model's step. `check` may hold `goal`, `done` and `readOnly`. */
export const writeStep = (name, parameters = {}, check = {}) =>
  JSON.stringify({ done: false, ...check, name, parameters });
export const FINAL_STEP = '{"done": true}';
