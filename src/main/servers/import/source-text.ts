import { createReadStream } from 'node:fs';
import { open, stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { decodeText } from '../../system/decode-text.ts';
import { createImportError } from './context.ts';

/** Claude Code keeps its history in the same file as its servers. */
const MAX_FILE_MEGABYTES = 32;

/** A sentence or a file name that a guide puts above its JSON. */
const INTRODUCTION = /^[^{}["'/][^{}["']{0,500}\n(?=\{\s*["“])/;
const CODE_FENCE = /^[ \t]*```[\w -]*$/m;

/** Removes what copying adds: Windows line ends, a code fence and the prose around it. */
export function unwrapText(pastedText: string): string {
  const text = pastedText
    .replace(/\r\n?/g, '\n')
    .replace(/^[\s\u200b]+/, '')
    .trimEnd();
  const inline = /^(?:(`{1,3})(?:json )?([^`\n]+)\1|<(https?:\S+)>)$/.exec(text);
  if (inline) return (inline[2] ?? inline[3] ?? '').trim();
  const pieces = text.split(CODE_FENCE);
  const blocks = pieces.filter((piece, index) => index % 2 === 1 && piece.trim() !== '');
  if (blocks.length > 1)
    throw createImportError(`There are ${blocks.length} code blocks; give one.`);
  return (blocks[0] ?? pieces[0] ?? '').trim().replace(/```$/, '').replace(INTRODUCTION, '');
}

export async function getFileKind(file: string): Promise<'bundle' | 'database' | 'text'> {
  // A pipe, as in `--config <(…)`, can be read only once.
  if ((await stat(file)).isFIFO()) return 'text';
  const handle = await open(file);
  try {
    const header = await handle.read(Buffer.alloc(16), 0, 16);
    const start = header.buffer.toString('latin1');
    if (start.startsWith('PK\x03\x04') || /\.(mcpb|dxt)$/i.test(file)) return 'bundle';
    return start.startsWith('SQLite format 3') ? 'database' : 'text';
  } finally {
    await handle.close();
  }
}

export async function readFileText(file: string): Promise<string> {
  const bytes = await buffer(createReadStream(file, { end: MAX_FILE_MEGABYTES * 2 ** 20 }));
  if (bytes.length > MAX_FILE_MEGABYTES * 2 ** 20) {
    throw createImportError(`It is larger than ${MAX_FILE_MEGABYTES} MB.`);
  }
  return unwrapText(decodeText(bytes, (cause) => createImportError(`It ${cause}.`)));
}
