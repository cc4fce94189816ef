import { createContext, Script } from 'node:vm';
import type { ValidateFunction } from 'ajv';
import type { JsonObject } from '../../../shared/tools.ts';
import { mapValues } from '../../../shared/json.ts';

const VALIDATION_TIMEOUT_MS = 1000;
const COMPILE_TIMEOUT_MS = 3000;
/** References can double the errors at every step, so each one hands back only its first. */
const ERRORS_PER_REFERENCE = 100;
const validators = new WeakMap<JsonObject, Promise<ValidateFunction>>();
const runJob = new Script('job()');
let sandbox: { job?: () => unknown } | undefined;

/** A server's pattern can backtrack for ever, and only a script's time limit interrupts that. */
export function runWithTimeout<Value>(job: () => Value, timeout = VALIDATION_TIMEOUT_MS): Value {
  sandbox ??= createContext({});
  sandbox.job = job;
  return runJob.runInContext(sandbox, { timeout });
}

/** A pattern in another language's dialect is left for its server to enforce. */
function compilePattern(pattern: string): RegExp {
  for (const flags of ['u', '']) {
    try {
      return new RegExp(pattern, flags);
    } catch {
      continue;
    }
  }
  return /(?:)/;
}

async function compile(schema: JsonObject): Promise<ValidateFunction> {
  const [{ Ajv2020, _ }, formats] = await Promise.all([
    import('ajv/dist/2020.js'),
    import('ajv-formats'),
  ]);
  const ajv = new Ajv2020({
    strict: false,
    meta: false,
    validateSchema: false,
    allErrors: true,
    // Dropping errors is sound only at the end of a function that has no others to count.
    inlineRefs: false,
    ownProperties: true,
    multipleOfPrecision: 9,
    logger: false,
    code: { regExp: Object.assign(compilePattern, { code: 'lenientPattern' }) },
  });
  ajv.addKeyword({
    keyword: 'maxErrors',
    post: true,
    code: ({ gen, schemaCode: limit }) =>
      void gen.if(_`errors > ${limit}`, _`vErrors.length = errors = ${limit}`),
  });
  const $defs = mapValues(schema.$defs as Record<string, JsonObject>, (definition) => ({
    ...definition,
    maxErrors: ERRORS_PER_REFERENCE,
  }));
  formats.default(ajv);
  return runWithTimeout(() => ajv.compile({ ...schema, $defs }), COMPILE_TIMEOUT_MS);
}

/** Takes a schema as `repairSchema` gives it. One that cannot be compiled is not tried again. */
export function getValidator(schema: JsonObject): Promise<ValidateFunction> {
  const validator = validators.get(schema) ?? compile(schema);
  validators.set(schema, validator);
  return validator;
}
