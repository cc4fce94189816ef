import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeChunks, LineReader } from '../../../../src/main/mcp/transport/line-reader.ts';

const MAX_BYTES = 40;
const line = fc.string({ unit: 'grapheme', maxLength: 20 }).map((text) => `<${text}>`);

test('lines are independent of chunk boundaries, and only long ones overflow', async () => {
  await fc.assert(
    fc.property(
      fc.array(line),
      fc.integer({ min: 1, max: 90 }),
      fc.constantFrom('\n', '\r\n'),
      (lines, chunkSize, ending) => {
        const actualLines = [];
        const reader = new LineReader(MAX_BYTES, {
          onLine: (chunks) => actualLines.push(decodeChunks(chunks)),
          onOverflow: (head, tail) => actualLines.push(`${head[0]}…${tail.at(-1)}`),
        });
        const bytes = Buffer.from(lines.map((text) => text + ending).join(''));
        for (let offset = 0; offset < bytes.length; offset += chunkSize)
          reader.push(bytes.subarray(offset, offset + chunkSize));
        const fits = (text) => Buffer.byteLength(text + ending) - 1 <= MAX_BYTES;
        expect(actualLines).toEqual(lines.map((text) => (fits(text) ? text : '<…>')));
      },
    ),
  );
});
