import type { ReactNode, SyntheticEvent } from 'react';
import { listMissingSecrets } from '../../../shared/secrets.ts';
import type { ServerConfig } from '../../../shared/servers.ts';
import { invoke } from '../../api.ts';
import { useAsyncState } from '../../state/async-state.ts';
import { useServers } from '../../state/servers.ts';
import { showToast } from '../../state/toasts.ts';
import { Button } from '../../ui/button.tsx';
import { TextField } from '../../ui/field.tsx';
import { useFormState } from '../../ui/form-state.ts';
import { LoadState } from '../../ui/load-state.tsx';
import { LaunchEditor } from './launch-editor/launch-editor.tsx';
import { createLaunchForm, toMarkedLaunch, validateTarget } from './launch-editor/launch-form.ts';
import { updateServer, validateServerName } from './server-actions.ts';

/** The server's name and launch. Nothing changes until Save, and edits outlive the form. */
export function ServerForm({ config }: { config: ServerConfig }): ReactNode {
  const loaded = useAsyncState(
    async () => ({ ...config, secrets: await invoke('servers.getSecrets', { id: config.id }) }),
    config,
  );
  return loaded.value ? <LoadedServerForm config={loaded.value} /> : <LoadState state={loaded} />;
}

function LoadedServerForm({ config }: { config: ServerConfig }): ReactNode {
  const savedState = { name: config.name, form: createLaunchForm(config) };
  const [state, setState, resetState] = useFormState(`server:${config.id}`, savedState);
  const { name, form } = state;
  const nameError = validateServerName(name, useServers().value, config);
  const marked = toMarkedLaunch(form);
  // A URL cannot be validated while part of it is missing.
  const isUnverifiable =
    form.launch.kind === 'remote' &&
    form.launch.url.includes('${') &&
    listMissingSecrets(marked).length > 0;
  const targetError = isUnverifiable ? undefined : validateTarget(marked);

  async function save(event: SyntheticEvent): Promise<void> {
    event.preventDefault();
    await updateServer(config, { name, ...marked });
    resetState();
    showToast({ message: `Saved ${name.trim()}` });
  }

  return (
    <form onSubmit={save} className="flex flex-col gap-4 card p-3.5">
      <TextField
        label="Name"
        value={name}
        error={nameError}
        onChange={(next) => setState({ name: next, form })}
      />
      <LaunchEditor
        form={form}
        targetError={targetError}
        onChange={(next) => setState({ name, form: next })}
      />
      <div className="-mx-3.5 -mb-1 flex items-center gap-1.5 border-t px-3.5 pt-2.5">
        <p className="mr-auto pr-2.5 text-xs text-muted">
          A changed {form.launch.kind === 'stdio' ? 'command' : 'address'} restarts the server, and
          its tools ask for approval again.
        </p>
        {state !== savedState && <Button onClick={resetState}>Discard changes</Button>}
        <Button type="submit" variant="primary" disabled={Boolean(nameError ?? targetError)}>
          Save
        </Button>
      </div>
    </form>
  );
}
