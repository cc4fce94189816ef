import { type ReactNode, useMemo, useRef, useState } from 'react';
import { type ErrorInfo, toErrorInfo } from '../../../shared/errors.ts';
import type { PromptDefinition, PromptMessage } from '../../../shared/servers.ts';
import { invoke } from '../../api.ts';
import { changeDraft, getDraft } from '../../state/drafts.ts';
import { useAsyncState } from '../../state/async-state.ts';
import { Button } from '../../ui/button.tsx';
import { CodeBlock } from '../../ui/code-block.tsx';
import { TextField } from '../../ui/field.tsx';
import { FormDialog } from '../../ui/form-dialog.tsx';
import { formatCount } from '../../ui/format.ts';
import { Notice } from '../../ui/notice.tsx';
import { focusOnNextFrame } from './focus-next-frame.ts';
import {
  insertPrompt,
  getPromptText,
  readResource,
  type ArgumentValues,
} from './insert-mention.ts';
import type { MentionItem } from './mentions.ts';
import { useDebouncedValue } from './use-debounced-value.ts';

type Argument = PromptDefinition['arguments'][number];

const MAX_COMPLETION_COUNT = 8;

/** Template variables are optional here, because only the server knows which it requires. */
function getArguments(item: MentionItem): Argument[] {
  if (item.kind === 'prompt') return item.arguments;
  return item.variables.map((name) => ({ name, required: false }));
}

function getPrompt(
  { serverId, name }: MentionItem,
  values: ArgumentValues,
): Promise<PromptMessage[]> {
  return invoke('servers.getPrompt', { id: serverId, name, values });
}

async function insertMention(
  chatId: string | null,
  item: MentionItem,
  values: ArgumentValues,
): Promise<void> {
  if (item.kind === 'prompt') {
    return insertPrompt(chatId, item.name, await getPrompt(item, values));
  }
  const attachments = await readResource(item, values);
  changeDraft(chatId, { attachments: [...getDraft(chatId).attachments, ...attachments] });
}

interface Props {
  chatId: string | null;
  item: MentionItem;
  onClose: () => void;
}

/** Asks for the arguments of a prompt or the variables of a resource template. */
export function MentionDialog({ chatId, item, onClose }: Props): ReactNode {
  const [inputValues, setInputValues] = useState<ArgumentValues>({});
  const [busy, setBusy] = useState(false);
  const [errorInfo, setErrorInfo] = useState<ErrorInfo>();
  const values = useMemo(
    () => Object.fromEntries(Object.entries(inputValues).filter(([, value]) => value !== '')),
    [inputValues],
  );
  const argumentList = getArguments(item);
  const isComplete = argumentList.every(
    ({ name, required }) => !required || Object.hasOwn(values, name),
  );

  function submit(): void {
    setBusy(true);
    insertMention(chatId, item, values).then(onClose, (error: unknown) => {
      setErrorInfo(toErrorInfo(error));
      setBusy(false);
    });
  }

  return (
    <FormDialog
      title={item.name}
      description={item.description ?? `From ${item.serverName}`}
      submit={{
        label: item.kind === 'prompt' ? 'Insert' : 'Attach',
        ref: argumentList.length === 0 ? focusOnNextFrame : undefined,
        busy,
        disabled: !isComplete,
      }}
      onSubmit={submit}
      onClose={onClose}
    >
      {item.kind === 'resource' && <p className="code-block">{item.uri}</p>}
      {argumentList.map((argument) => (
        <ArgumentField
          key={argument.name}
          {...{ item, argument, values }}
          onChange={(value) => {
            setInputValues({ ...inputValues, [argument.name]: value });
            setErrorInfo(undefined);
          }}
        />
      ))}
      {errorInfo && <Notice message={errorInfo.message} detail={errorInfo.detail} />}
      {item.kind === 'prompt' && !errorInfo && (
        <Preview item={item} values={isComplete ? values : undefined} />
      )}
    </FormDialog>
  );
}

interface FieldProps {
  item: MentionItem;
  argument: Argument;
  values: ArgumentValues;
  onChange: (value: string) => void;
}

function ArgumentField({ item, argument, values, onChange }: FieldProps): ReactNode {
  const { name, description, required } = argument;
  const input = useRef<HTMLInputElement>(null);
  const value = Object.hasOwn(values, name) ? (values[name] ?? '') : '';
  const of = item.kind === 'prompt' ? { prompt: item.name } : { uri: item.uri };
  // Completions are optional, so errors are ignored.
  const { value: completions = [] } = useAsyncState(
    () => invoke('servers.complete', { id: item.serverId, of, argument: name, values }),
    useDebouncedValue(values) ?? values,
  );
  const suggestions = [...new Set(completions)].filter((completion) => completion !== value);

  function choose(completion: string): void {
    onChange(completion);
    input.current?.focus();
  }

  return (
    <div className="flex flex-col gap-1.5">
      <TextField
        ref={input}
        label={item.kind === 'prompt' && !required ? `${name} (optional)` : name}
        hint={description}
        required={required}
        value={value}
        onChange={onChange}
      />
      {suggestions.length > 0 && (
        <ul aria-label={`Suggestions for ${name}`} className="flex flex-wrap gap-1">
          {suggestions.slice(0, MAX_COMPLETION_COUNT).map((completion) => (
            <li key={completion} className="flex max-w-full">
              <Button size="sm" className="max-w-full" onClick={() => choose(completion)}>
                <span className="truncate font-normal">{completion}</span>
              </Button>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}

function Preview({
  item,
  values,
}: {
  item: MentionItem;
  values: ArgumentValues | undefined;
}): ReactNode {
  const debouncedValues = useDebouncedValue(values);
  const { value: messages, errorInfo } = useAsyncState(
    async () => debouncedValues && getPrompt(item, debouncedValues),
    debouncedValues,
  );

  function renderBody(): ReactNode {
    if (!values) return <p className="text-muted">Fill in the required fields to see it.</p>;
    if (errorInfo) return <Notice tone="warning" message={errorInfo.message} />;
    if (!messages) return <p className="text-muted">Asking {item.serverName}…</p>;
    const attachmentCount = messages.filter(({ content }) => content.type !== 'text').length;
    return (
      <>
        <CodeBlock>{getPromptText(messages)}</CodeBlock>
        {attachmentCount > 0 && (
          <p className="text-muted">With {formatCount(attachmentCount, 'attachment')}.</p>
        )}
      </>
    );
  }

  return (
    <section aria-label="Preview" className="flex flex-col gap-1">
      <h3 className="font-medium">Preview</h3>
      {renderBody()}
    </section>
  );
}
