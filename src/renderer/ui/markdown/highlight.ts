import { common, createLowlight } from 'lowlight';

/** A run of code with one style. `scope` holds highlight.js class names. */
export interface Span {
  text: string;
  scope?: string;
}

/** Complete lines that are rendered and laid out as a unit. */
export interface CodeChunk {
  spans: Span[];
  length: number;
}

type Node = ReturnType<typeof lowlight.highlight>['children'][number];

const CHUNK_LENGTH = 800;
const lowlight = createLowlight(common);

function getSpans(node: Node, scope?: string): Span[] {
  if (node.type === 'text') return [{ text: node.value, scope }];
  if (node.type !== 'element') return [];
  const names = node.properties.className as string[];
  return node.children.flatMap((child) => getSpans(child, names.join(' ')));
}

/**
 * Highlights `code` and splits it at line ends outside strings and comments, so that streaming code
 * needs only its last chunk highlighted again.
 */
export function highlight(code: string, language: string): CodeChunk[] {
  const spans = lowlight.registered(language)
    ? lowlight.highlight(language, code).children.flatMap((node) => getSpans(node))
    : [{ text: code }];
  const chunks: CodeChunk[] = [];
  let chunk: CodeChunk = { spans: [], length: 0 };
  for (const { text, scope } of spans) {
    for (const segment of scope ? [text] : text.split(/(?<=\n)/)) {
      const previous = chunk.spans.at(-1);
      if (previous && previous.scope === scope) previous.text += segment;
      else chunk.spans.push({ text: segment, scope });
      chunk.length += segment.length;
      if (scope || chunk.length < CHUNK_LENGTH || !segment.endsWith('\n')) continue;
      chunks.push(chunk);
      chunk = { spans: [], length: 0 };
    }
  }
  return [...chunks, chunk];
}
