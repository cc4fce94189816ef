import { toErrorInfo } from '../../shared/errors.ts';
import type { UserPart } from '../../shared/messages.ts';
import type { RunManager } from '../chat/runs/run-manager.ts';
import { getRunOutcome, type RunOutcome } from './run-log.ts';
import type { FileChange } from './triggers/directory-scan.ts';

/** A longer list is sent as an attachment, which the model can read in chunks. */
const MAX_INLINE_FILE_COUNT = 20;

/** Builds the messages of one run. The first lists the file changes that triggered it. */
export function buildMessages(prompts: string[], changes: FileChange[]): UserPart[][] {
  return prompts.map((text, index) =>
    index === 0 && changes.length > 0 ? appendFileList(text, changes) : [{ type: 'text', text }],
  );
}

/** Sends `messages` in order, and stops after the first reply that is not complete. */
export async function sendPrompts(
  runs: RunManager,
  { chatId, automationId }: { chatId: string; automationId: string },
  messages: UserPart[][],
): Promise<RunOutcome> {
  try {
    for (const parts of messages) {
      const outcome = getRunOutcome(await runs.sendAndWait(chatId, parts, { automationId }));
      if (outcome.state !== 'done') return outcome;
    }
    return { state: 'done' };
  } catch (error) {
    return { state: 'failed', cause: toErrorInfo(error).message };
  }
}

function appendFileList(prompt: string, changes: FileChange[]): UserPart[] {
  // Quoted, so that the text after a line break in a name is not read as part of the prompt.
  const formatPath = (file: string): string => (/\p{Cc}/u.test(file) ? JSON.stringify(file) : file);
  const list = changes.map(({ kind, file }) => `File ${kind}: ${formatPath(file)}`).join('\n');
  if (changes.length <= MAX_INLINE_FILE_COUNT)
    return [{ type: 'text', text: `${prompt}\n\n${list}` }];
  return [
    { type: 'text', text: prompt },
    { type: 'attachment', name: `${changes.length} files`, content: { type: 'text', text: list } },
  ];
}
