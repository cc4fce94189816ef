import { onTestFinished } from 'vitest';

/** Closes a fake host, or anything else with `close`, when the unit test ends. */
export function closeAfterTest(resource) {
  onTestFinished(() => resource.close());
  return resource;
}
