import path from 'node:path';
import { build } from 'vite';
import { createSeededRandom } from '../../support/history.ts';

export const LAST_WORD = 'Finis';
export const TOKEN_INTERVAL_MS = 5;
const REPLY_LENGTH = 20_000;
const WORDS = 'harbour signal lantern gravel orchard ledger copper meadow timber anchor'.split(' ');

/** 20,000 characters of prose, lists, tables and code, as tokens of four characters. */
export function createLongReply() {
  const random = createSeededRandom(Number(process.env.SEED ?? 1));
  const repeat = (count, make) => Array.from({ length: count }, make);
  const pickWord = () => WORDS[Math.floor(random() * WORDS.length)];
  const pickWords = (count) => repeat(count, pickWord).join(' ');
  const blocks = [
    () => `## ${pickWords(3)}`,
    () => `${pickWords(40)} **${pickWords(2)}** and \`${pickWord()}\` ${pickWords(25)}.`,
    () => repeat(6, () => `- ${pickWords(8)}`).join('\n'),
    () =>
      `| a | b | c |\n|---|---|---|\n${repeat(5, () => `| ${pickWord()} | ${pickWords(3)} | ${pickWord()} |`).join('\n')}`,
    () =>
      `\`\`\`ts\n${repeat(25, () => `const ${pickWord()} = await ${pickWord()}('${pickWords(2)}', 42);`).join('\n')}\n\`\`\``,
  ];
  let text = '';
  for (let count = 0; text.length < REPLY_LENGTH; count++)
    text += `${blocks[count % blocks.length]()}\n\n`;
  return `${text}${LAST_WORD}`.match(/[^]{1,4}/g);
}

/** The CPU time of the page's main thread while `work` runs. */
export async function measureThreadTime(page, work) {
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable');
  const readThreadTimeMs = async () =>
    (await session.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'ThreadTime')
      .value * 1000;
  const before = await readThreadTimeMs();
  await work();
  return (await readThreadTimeMs()) - before;
}

/** Streams the same reply into the empty app, which re-renders the complete text on each update. */
export async function measureBaselineRendering(page) {
  const entry = path.join(import.meta.dirname, 'reference/whole-text.js');
  const [{ output }] = await build({
    configFile: false,
    logLevel: 'warn',
    define: { 'process.env.NODE_ENV': '"production"' },
    build: { write: false, lib: { entry, name: 'wholeText', formats: ['iife'] } },
  });
  await page.addScriptTag({ content: output[0].code });
  return measureThreadTime(page, () =>
    page.evaluate(
      async ([tokens, pace]) => {
        const start = performance.now();
        for (let count = 0; count < tokens.length;) {
          await new Promise((resolve) => setTimeout(resolve, pace));
          count = Math.floor((performance.now() - start) / pace);
          window.show(tokens.slice(0, count).join(''));
        }
      },
      [createLongReply(), TOKEN_INTERVAL_MS],
    ),
  );
}
