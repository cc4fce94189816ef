import type { ReactNode } from 'react';
import type { ServerStatus } from '../../../shared/servers.ts';
import { CodeBlock } from '../../ui/code-block.tsx';
import { formatCount } from '../../ui/format.ts';
import { Rows, Section } from '../../ui/page.tsx';
import { VisibleText } from '../../ui/visible-text.tsx';
import { Description } from './tool-list.tsx';

const MAX_LISTED_COUNT = 200;

export function hasPromptsOrResources({ instructions, prompts, resources }: ServerStatus): boolean {
  return Boolean(instructions) || prompts.length > 0 || resources.length > 0;
}

/** What a server has besides tools. */
export function PromptsAndResources({ instructions, prompts, resources }: ServerStatus): ReactNode {
  return (
    <div className="flex flex-col gap-7">
      {instructions && (
        <Section title="Instructions" description="What the server asks to have told to the model.">
          <CodeBlock>
            <VisibleText text={instructions} />
          </CodeBlock>
        </Section>
      )}
      <DefinitionList
        title="Prompts"
        hint="Type / in a message to use one."
        definitions={prompts}
      />
      <DefinitionList
        title="Resources"
        hint="Type @ in a message to attach one."
        definitions={resources}
      />
    </div>
  );
}

interface DefinitionListProps {
  title: string;
  hint: string;
  definitions: { name: string; description?: string; uri?: string }[];
}

function DefinitionList({ title, hint, definitions }: DefinitionListProps): ReactNode {
  if (definitions.length === 0) return null;
  return (
    <Section title={title} description={hint}>
      <Rows label={title}>
        {definitions.slice(0, MAX_LISTED_COUNT).map(({ name, description, uri }, index) => (
          <li key={index} className="wrap-anywhere">
            <span className="mr-2 font-medium">{name}</span>
            <code className="text-xs text-muted">{uri}</code>
            <Description text={description} />
          </li>
        ))}
        {definitions.length > MAX_LISTED_COUNT && (
          <li className="text-muted">
            and {formatCount(definitions.length - MAX_LISTED_COUNT)} more
          </li>
        )}
      </Rows>
    </Section>
  );
}
