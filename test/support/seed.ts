import * as fc from 'fast-check';

// A fixed seed keeps property tests repeatable; SEED=n explores other inputs.
fc.configureGlobal({ seed: Number(process.env.SEED ?? 1) });
