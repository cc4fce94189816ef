import { Eye, EyeOff } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from '../../../ui/button.tsx';
import { CommandFields } from './command-fields.tsx';
import type { LaunchForm } from './launch-form.ts';
import { PairFields } from './pair-fields.tsx';
import { RemoteFields } from './remote-fields.tsx';

interface LaunchEditorProps {
  form: LaunchForm;
  onChange: (form: LaunchForm) => void;
  /** Why the command or URL is not valid. */
  targetError?: string;
  /** The tokens of fields that are filled in elsewhere. */
  tokens?: string[];
}

/** Edits every value of a launch, and whether it is secret. */
export function LaunchEditor({
  form,
  onChange,
  targetError,
  tokens = [],
}: LaunchEditorProps): ReactNode {
  const [isRevealed, setRevealed] = useState(false);
  const editor = { form, onChange, isRevealed, tokens };
  const { launch } = form;
  return (
    <>
      {launch.kind === 'stdio' ? (
        <CommandFields editor={editor} launch={launch} error={targetError} />
      ) : (
        <RemoteFields editor={editor} launch={launch} error={targetError} />
      )}
      <PairFields editor={editor} />
      <div className="flex items-center justify-between gap-3">
        <p className="text-xs text-muted">
          A locked value is a secret: it stays out of lists, logs and exports. To lock part of a
          value, select that part first.
        </p>
        <Button
          size="sm"
          variant="ghost"
          icon={isRevealed ? EyeOff : Eye}
          onClick={() => setRevealed(!isRevealed)}
        >
          {isRevealed ? 'Hide values' : 'Show values'}
        </Button>
      </div>
    </>
  );
}
