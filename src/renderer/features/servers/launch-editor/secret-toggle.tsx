import { Lock, LockOpen } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '../../../ui/button.tsx';

export interface SecretToggleProps {
  /** What is marked, such as "Argument 2". */
  subject: string;
  isSecret: boolean;
  disabled?: boolean;
  className?: string;
  onClick: () => void;
}

export function SecretToggle({ subject, isSecret, ...button }: SecretToggleProps): ReactNode {
  return (
    <IconButton
      {...button}
      icon={isSecret ? Lock : LockOpen}
      label={`Secret: ${subject}`}
      aria-pressed={isSecret}
    />
  );
}
