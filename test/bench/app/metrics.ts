export function getPercentile(values, fraction) {
  return values.toSorted((a, b) => a - b)[
    Math.min(Math.floor(values.length * fraction), values.length - 1)
  ];
}

export const getMedian = (values) => getPercentile(values, 0.5);

/** `target` is an upper limit, or null for an informational metric. */
export function createMetric(name, value, unit, target = null) {
  return {
    name,
    value: Number(value.toPrecision(3)),
    unit,
    target,
    met: target === null || value <= target,
  };
}

export async function measureDurationMs(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}
