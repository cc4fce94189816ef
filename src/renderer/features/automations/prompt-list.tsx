import type { ReactNode } from 'react';
import { Rows } from '../../ui/page.tsx';
import { VisibleText } from '../../ui/visible-text.tsx';

export function PromptList({ prompts }: { prompts: string[] }): ReactNode {
  return (
    <Rows label="Prompts">
      {prompts.map((prompt, index) => (
        <li key={index} className="wrap-anywhere whitespace-pre-wrap">
          <VisibleText text={prompt} />
        </li>
      ))}
    </Rows>
  );
}
