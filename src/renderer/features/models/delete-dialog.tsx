import type { ReactNode } from 'react';
import type { ModelReferences } from '../../../shared/api/models.ts';
import type { ModelInfo } from '../../../shared/models.ts';
import { invoke } from '../../api.ts';
import { useAsyncState } from '../../state/async-state.ts';
import { Confirm } from '../../ui/dialog.tsx';
import { formatBytes, formatCount } from '../../ui/format.ts';
import { Notice } from '../../ui/notice.tsx';

export function DeleteDialog(props: { model: ModelInfo; onClose: () => void }): ReactNode {
  const { model, onClose } = props;
  const { value: references, errorInfo } = useAsyncState(() => invoke('models.references', model));
  const uses = references ? describeUses(references) : [];
  const warning = (
    <>
      It is in use. These will need another model:
      <ul className="mt-1 list-disc pl-4">
        {uses.map((use) => (
          <li key={use}>{use}</li>
        ))}
      </ul>
    </>
  );
  return (
    <Confirm
      danger
      // Stays closed while loading, so that Delete cannot be pressed before the warning shows.
      open={Boolean(references ?? errorInfo)}
      title={`Delete ${model.name}?`}
      confirmLabel="Delete"
      onConfirm={() => void invoke('models.delete', model)}
      onClose={onClose}
    >
      This removes it from Ollama
      {model.bytes ? ` and frees up to ${formatBytes(model.bytes)}` : ''}. Your chats stay.
      {uses.length > 0 && <Notice tone="warning" message={warning} className="mt-3 text-ink" />}
      {errorInfo && <Notice {...errorInfo} className="mt-3 text-ink" />}
    </Confirm>
  );
}

function describeUses(references: ModelReferences): string[] {
  const { isReplying, isDefault, chatCount, profileNames, automationNames } = references;
  return [
    isReplying && 'A reply that is being written now',
    isDefault && 'New chats, since it is the default',
    chatCount > 0 && formatCount(chatCount, 'chat'),
    ...profileNames.map((name) => `The profile “${name}”`),
    ...automationNames.map((name) => `The automation “${name}”`),
  ].filter((use) => use !== false);
}
