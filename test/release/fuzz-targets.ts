import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { buildStepFormat } from '../../src/main/agent/decoding/step-format.ts';
import { CallScanner } from '../../src/main/agent/decoding/call-scanner.ts';
import { checkArguments } from '../../src/main/agent/schema/arguments.ts';
import { toModelTool, exposeTools } from '../../src/main/agent/schema/exposed-tools.ts';
import { readServerText } from '../../src/main/servers/import/read.ts';
import { anySchema } from '../support/any-schema.ts';
import { linux } from '../support/import-fixture.ts';

/** Within the limit of every reader, so that none rejects it for its length. */
const LONG_CHARACTERS = 99_000;
const CHUNK_CHARACTERS = 16;

/** Short texts made of `words`, and long ones that repeat a few, which is what slows a parser. */
function createTextArbitrary(openings, words) {
  const word = fc.constantFrom(...words.split(' '), ' ', '\n', '\t', '\0', '😀', '\ud800');
  const run = (minLength, maxLength) =>
    fc.array(word, { minLength, maxLength, size: 'max' }).map((chosen) => chosen.join(''));
  const opening = fc.constantFrom('', ...openings);
  const repeatToLimit = (unit) => unit.repeat(LONG_CHARACTERS / unit.length);
  return {
    short: fc.tuple(opening, run(0, 24)).map((pieces) => pieces.join('')),
    long: fc
      .tuple(opening, run(1, 3).map(repeatToLimit), run(0, 3))
      .map((pieces) => pieces.join('')),
  };
}

async function readServers(text) {
  for (const platform of ['linux', 'win32']) {
    const { servers, errors } = await readServerText(text, { ...linux, platform });
    assert.ok(servers.length + errors.length > 0);
  }
}

function scanCalls(text) {
  const scanner = new CallScanner({
    isTool: (name) => name === 'weigh',
    toolNames: ['weigh'],
    isQuoted: () => false,
    expectsCall: false,
  });
  const pieces = [];
  for (let start = 0; start < text.length; start += CHUNK_CHARACTERS) {
    pieces.push(scanner.push(text.slice(start, start + CHUNK_CHARACTERS)));
  }
  return [...pieces.flat(), ...scanner.end()];
}

// With rules that it cannot use, the scanner would pass everything through unread.
assert.equal(scanCalls('<tool_call>{"name":"weigh"}')[0].type, 'call');

async function rewriteSchema(text) {
  const definition = { name: 'tool', description: '', inputSchema: JSON.parse(text) };
  const [exposed] = exposeTools([{ serverId: 'kit', serverName: 'kit', definition }], true);
  assert.equal(toModelTool(exposed).parameters.type, 'object');
  JSON.stringify(buildStepFormat({ tools: [exposed], canAnswer: true }));
  await checkArguments(exposed, { a: 1, b: { a: ['x'] } });
}

/** A schema that is very deep or very wide, or whose references double at every step. */
const longSchema = fc
  .tuple(
    fc.constantFrom('deep', 'wide', 'doubling'),
    fc.constantFrom('anyOf', 'oneOf', 'allOf', 'items', 'prefixItems'),
    fc.integer({ min: 20, max: 2000 }),
  )
  .map(([shape, keyword, count]) => {
    const numbers = Array.from({ length: count }, (_, index) => index);
    const next = (index) => ({ $ref: `#/$defs/d${index + 1}` });
    const $defs = numbers.map((index) => [`d${index}`, { [keyword]: [next(index), next(index)] }]);
    const fields = {
      deep: `${`{"${keyword}":[`.repeat(count)}{}${']}'.repeat(count)}`,
      wide: JSON.stringify({ [keyword]: numbers.map((index) => ({ const: index })) }),
      doubling: JSON.stringify(next(-1)),
    };
    const definitions = JSON.stringify(Object.fromEntries($defs));
    return `{"properties":{"a":${fields[shape]}},"$defs":${definitions}}`;
  });

/** Each `read` must neither throw nor run away, whatever its text. */
export const targets = {
  'command lines': {
    read: readServers,
    ...createTextArbitrary(
      ['npx -y ', 'node ', 'docker run -e ', 'claude mcp add a ', 'A=', 'https://', '$ '],
      `a npx -- - --token = " ' \\ ^ \` $ \${ } % < > | && ; # “ ~ / C:\\ .js : @ ? your_ env cd`,
    ),
  },
  configs: {
    read: readServers,
    ...createTextArbitrary(
      [
        '{',
        '{"mcpServers":{"a":{"command":"',
        '{"a":{"command":"x","args":["',
        '[mcp_servers.a]\ncommand = ',
        'mcpServers:\n  a:\n    command: ',
        'satchel://add-server?config=',
        '```json\n',
      ],
      `{ } [ ] " ' , : \\ // /* */ = - &a *a % \${ a 1 null "a": "args": "env": "__proto__": "]}} \`\`\` {"command":"x"}`,
    ),
  },
  'text calls': {
    read: scanCalls,
    ...createTextArbitrary(
      [
        '<tool_call>',
        '{"name":"weigh","arguments":',
        '<function=weigh>',
        '[TOOL_CALLS]',
        '```',
        'weigh(',
      ],
      `<tool_call> </tool_call> <think> </think> <function= weigh > </function> <parameter=a> </parameter> [TOOL_CALLS] \`\`\` \` { } [ ] " ' \\ : , < a {"name":"weigh"} weigh( a= )`,
    ),
  },
  schemas: {
    read: rewriteSchema,
    short: anySchema.map((schema) => JSON.stringify(schema)),
    long: longSchema,
  },
};
