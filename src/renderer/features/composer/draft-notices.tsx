import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ErrorInfo } from '../../../shared/errors.ts';
import type { ModelInfo } from '../../../shared/models.ts';
import { runCommand } from '../../state/commands.ts';
import { changeDraft } from '../../state/drafts.ts';
import { getRecoveryAction } from '../../state/recovery-actions.ts';
import { IconButton } from '../../ui/button.tsx';
import { Notice } from '../../ui/notice.tsx';

interface Props {
  chatId: string | null;
  errors: ErrorInfo[];
  onRetry: () => void;
}

export function DraftErrors({ chatId, errors, onRetry }: Props): ReactNode {
  const latest = errors.at(-1);
  if (!latest) return null;
  return (
    <Notice
      message={errors.map(({ message }, index) => (
        <p key={index}>{message}</p>
      ))}
      detail={latest.detail}
      action={getRecoveryAction(latest.remedy, { retry: onRetry })}
      className="max-h-[30vh] overflow-y-auto"
    >
      <IconButton
        icon={X}
        size="sm"
        label="Dismiss"
        className="mt-0.5"
        onClick={() => changeDraft(chatId, { errors: [] })}
      />
    </Notice>
  );
}

export function NoVisionNotice({ model }: { model: ModelInfo }): ReactNode {
  return (
    <Notice
      tone="warning"
      message={`${model.name} cannot see pictures; remove the picture or choose a model with vision.`}
      action={getRecoveryAction('choose-model', { 'choose-model': () => runCommand('chat.model') })}
    />
  );
}
