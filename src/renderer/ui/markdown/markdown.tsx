import { memo, type ReactNode, useMemo, useState } from 'react';
import { createBlockReader } from './block-reader.ts';
import { Blocks } from './blocks.tsx';
import {
  collectDefinitions,
  type Definitions,
  DefinitionsContext,
  isDefinition,
} from './definitions.ts';
import { lexBlocks } from './syntax.ts';
import './markdown.css';

interface Props {
  text: string;
  /** More text will follow, so unclosed syntax at the end is rendered as if it were closed. */
  streaming?: boolean;
}

/** Renders untrusted Markdown. It runs no script and makes no request. */
export const Markdown = memo(function Markdown({ text, streaming = false }: Props): ReactNode {
  const [readBlocks] = useState(createBlockReader);
  const blocks = readBlocks(text);
  const defined = blocks.filter(isDefinition).map((block) => block.raw);
  const definitions = useDefinitions(defined.join('\n\n'));

  return (
    <DefinitionsContext value={definitions}>
      <div className="markdown">
        <Blocks tokens={blocks.filter((block) => block.type !== 'def')} open={streaming} />
      </div>
    </DefinitionsContext>
  );
});

/** Memoized by `source`, so that blocks re-render only when a definition changes. */
function useDefinitions(source: string): Definitions {
  return useMemo(() => collectDefinitions(lexBlocks(source)), [source]);
}
