// Feeds one parser, in a process of its own so that its memory can be capped: node fuzz.ts TARGET
import * as fc from 'fast-check';
import '../support/seed.ts';
import { targets } from './fuzz-targets.ts';

const SAMPLE_COUNTS = { short: 3000, long: 150 };
/** Processor time, so that a busy machine does not count. */
const MAX_CPU_SECONDS_PER_INPUT = 5;

const { read, ...inputs } = targets[process.argv[2]];
const formatInput = (text) =>
  JSON.stringify(text.length > 400 ? `${text.slice(0, 120)}…${text.slice(-60)}` : text);

for (const [length, count] of Object.entries(SAMPLE_COUNTS)) {
  for (const text of await fc.sample(inputs[length], count)) {
    // The last line names the input, should this one hang or run out of memory.
    console.log(formatInput(text));
    const before = process.cpuUsage();
    await read(text);
    const seconds = process.cpuUsage(before).user / 1e6;
    if (seconds > MAX_CPU_SECONDS_PER_INPUT)
      throw new Error(
        `The input took ${seconds} s of CPU time; the limit is ${MAX_CPU_SECONDS_PER_INPUT} s.`,
      );
  }
}
