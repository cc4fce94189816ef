import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitCommands } from '../../../../src/main/servers/import/shell-words.ts';
import { AppError } from '../../../../src/shared/errors.ts';

const raw = String.raw;

test.each([
  [
    'double quotes',
    '"/usr/local/Big App/go" --to "/mnt/x y"',
    ['/usr/local/Big App/go', '--to', '/mnt/x y'],
  ],
  ['quotes inside a word', `go --title="a b" --x='c "d"'`, ['go', '--title=a b', '--x=c "d"']],
  ['curly quotes', 'go “Shared Drive” ‘b c’ „d e“', ['go', 'Shared Drive', 'b c', 'd e']],
  ['a curly apostrophe', 'go /Users/me/Sam’s', ['go', '/Users/me/Sam’s']],
  ['an empty argument', `go "" ''`, ['go', '', '']],
  [
    'Windows paths',
    raw`py D:\temp\run.py \\host\docs .\near`,
    ['py', raw`D:\temp\run.py`, raw`\\host\docs`, raw`.\near`],
  ],
  [
    'a Windows directory before a space',
    'go C:\\data\\ D:\\ next',
    ['go', 'C:\\data\\', 'D:\\', 'next'],
  ],
  [
    'a Windows directory before a quote',
    raw`go "C:\My Data\" "E:\" x`,
    ['go', 'C:\\My Data\\', 'E:\\', 'x'],
  ],
  ['a Windows directory at the end', 'go C:\\data\\', ['go', 'C:\\data\\']],
  ['a path dragged into a terminal', raw`/My\ Apps/go\ \(old\) x`, ['/My Apps/go (old)', 'x']],
  [
    'escaped JSON',
    raw`go --config "{\"dir\":\"C:\\\\a\",\"n\":1}" x`,
    ['go', '--config', raw`{"dir":"C:\\a","n":1}`, 'x'],
  ],
  ['escaped quotes', raw`go "say \"hi\""`, ['go', 'say "hi"']],
  ['a pattern', raw`go --match '\d+\.txt'`, ['go', '--match', raw`\d+\.txt`]],
  ['prompt signs', '$ go \\\n> --fast', ['go', '--fast']],
  ['a PowerShell prompt', 'PS C:\\Users\\me> go `\n  --fast', ['go', '--fast']],
  ['a cmd prompt', 'C:\\work>go ^\n --fast', ['go', '--fast']],
  ['a continuation with spaces after it', 'go \\  \n  a\\\n  b', ['go', 'a', 'b']],
  ['a continuation whose line end was lost', 'go \\   a', ['go', 'a']],
  ['comments', '# first\ngo a#b # why', ['go', 'a#b']],
  ['no-break spaces', 'go\u00a0a', ['go', 'a']],
  ['a closing semicolon', 'go a;', ['go', 'a']],
  [
    'signs that are part of a word',
    'go http://h/?a=1&b=2 Db=x;User=y pkg>=2',
    ['go', 'http://h/?a=1&b=2', 'Db=x;User=y', 'pkg>=2'],
  ],
  ['placeholders', 'go <your key> ${A:-b c}', ['go', '<your key>', '${A:-b c}']],
  ['quoted shell syntax', 'sh -c "a && b | c"', ['sh', '-c', 'a && b | c']],
])('understands %s', (_, line, words) => {
  expect(splitCommands(line)).toEqual([words]);
});

test.each([
  ['go "half open', /quote that starts at "half open is never closed/],
  ['go “half open', /never closed/],
  ['go | tee log', /“\|” is a pipe/],
  ['cd app&&go', /“&&” joins two commands/],
  ['cd app; go', /“;” joins two commands/],
  ['go 2> log', /“>” is a redirection/],
  ['go &', /background/],
  ['go $(pwd)', /runs another command/],
  ['go "$(pwd):/work"', /runs another command/],
])('rejects %s and names the cause', (line, message) => {
  expect(() => splitCommands(line)).toThrow(message);
});

test('any words survive being single-quoted', async () => {
  const word = fc.string({ unit: fc.constantFrom(...'ab \n"\\|&;<>$`#“”{[~'.split('')) });
  await fc.assert(
    fc.property(fc.array(word, { minLength: 1 }), (words) => {
      expect(splitCommands(words.map((text) => `'${text}'`).join(' '))).toEqual([words]);
    }),
  );
});

test('any Windows path keeps every backslash', async () => {
  const part = fc.stringMatching(/^[a-z][a-z .]{0,6}[a-z]$/);
  const roots = fc.constantFrom('C:', '\\\\nas', '.', '%APPDATA%');
  await fc.assert(
    fc.property(
      roots,
      fc.array(part, { minLength: 1 }),
      fc.boolean(),
      (root, parts, isDirectory) => {
        const path = [root, ...parts].join('\\') + (isDirectory ? '\\' : '');
        const input = path.includes(' ') ? `"${path}"` : path;
        expect(splitCommands(`go ${input} end`)).toEqual([['go', path, 'end']]);
      },
    ),
  );
});

test('any text is split or rejected with an import error', async () => {
  await fc.assert(
    fc.property(
      fc.string({ unit: fc.constantFrom(...'a \n\0"\'\\|&<>$`#“‘{^:C'.split('')) }),
      (text) => {
        try {
          expect(splitCommands(text).every((words) => words.length > 0)).toBe(true);
        } catch (error) {
          expect(error).toBeInstanceOf(AppError);
        }
      },
    ),
    { numRuns: 500 },
  );
});
