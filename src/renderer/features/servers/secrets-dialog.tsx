import { type ReactNode, useState } from 'react';
import { mapValues } from '../../../shared/json.ts';
import { listMissingSecrets } from '../../../shared/secrets.ts';
import type { ServerConfig } from '../../../shared/servers.ts';
import { invoke } from '../../api.ts';
import { useAsyncState } from '../../state/async-state.ts';
import { TextField } from '../../ui/field.tsx';
import { FormDialog } from '../../ui/form-dialog.tsx';
import { LoadState } from '../../ui/load-state.tsx';
import { LaunchPreview } from './add-server/launch-preview.tsx';
import { updateServer } from './server-actions.ts';

/** Asks for the secrets that a server lacks, such as after a restore. */
export function SecretsDialog({
  config,
  onClose,
}: {
  config: ServerConfig;
  onClose: () => void;
}): ReactNode {
  const loaded = useAsyncState(() => invoke('servers.getSecrets', { id: config.id }));
  const names = listMissingSecrets({ ...config, secrets: loaded.value });
  const [values, setValues] = useState<Record<string, string>>({});
  const isComplete = names.length > 0 && names.every((name) => values[name]?.trim());

  async function save(): Promise<void> {
    const secrets = mapValues(config.secrets ?? {}, (secret, name) => ({
      ...secret,
      value: values[name]?.trim(),
    }));
    await updateServer(config, { secrets });
    onClose();
  }

  return (
    <FormDialog
      title={`Secrets for ${config.name}`}
      description="The server starts as soon as it has them. Check where each one goes."
      submit={{ label: 'Save and start', disabled: !isComplete }}
      onSubmit={save}
      onClose={onClose}
    >
      <LaunchPreview launch={config.launch} />
      <LoadState state={loaded} />
      {names.map((name, index) => (
        <TextField
          key={name}
          mono
          autoFocus={index === 0}
          type="password"
          label={name}
          value={values[name] ?? ''}
          onChange={(value) => setValues({ ...values, [name]: value })}
        />
      ))}
    </FormDialog>
  );
}
