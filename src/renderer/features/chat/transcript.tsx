import { type ReactNode, useEffect, useRef } from 'react';
import type { Run } from '../../../shared/runs.ts';
import type { SearchTarget } from '../../state/navigation.ts';
import { openChat, useOpenChat, useOpenError } from '../../state/open-chat.ts';
import { getRecoveryAction } from '../../state/recovery-actions.ts';
import { useRun } from '../../state/runs.ts';
import { compileRules } from '../../ui/markdown/syntax.ts';
import { Notice } from '../../ui/notice.tsx';
import { useAnnouncements } from './announcements.ts';
import { useChatCommands } from './chat-commands.ts';
import { Find } from './find-bar.tsx';
import { Inspector } from './inspector.tsx';
import { loadMessageEdits } from './message-edits.ts';
import { MessageList } from './message-list.tsx';
import { SearchResultJump } from './search-result-jump.tsx';
import { scrollToEnd } from './transcript-state.ts';
import './transcript.css';

requestIdleCallback(compileRules);

interface Props {
  chatId: string;
  searchTarget?: SearchTarget;
}

export function Transcript({ chatId, searchTarget }: Props): ReactNode {
  const isOpen = useOpenChat(chatId) !== undefined;
  const errorInfo = useOpenError(chatId);

  if (isOpen) return <Conversation key={chatId} chatId={chatId} searchTarget={searchTarget} />;
  if (!errorInfo) return <div aria-busy className="flex-1" />;
  const action = getRecoveryAction(errorInfo.remedy ?? 'retry', { retry: () => openChat(chatId) });
  return (
    <div className="mx-auto w-full max-w-reading flex-1 p-6">
      <Notice {...errorInfo} action={action} />
    </div>
  );
}

function Conversation({ chatId, searchTarget }: Props): ReactNode {
  const run = useRun(chatId);
  useEffect(() => void loadMessageEdits(chatId), [chatId]);
  useChatCommands(run);
  useAnnouncements(chatId, run);
  useShowNewReply(run);
  return (
    <div className="relative flex min-h-0 flex-1 flex-col">
      <Find chatId={chatId} />
      <MessageList chatId={chatId} />
      <Inspector />
      {searchTarget && <SearchResultJump chatId={chatId} target={searchTarget} />}
    </div>
  );
}

/** Scrolls to the end when a run starts, but not when a queued message follows another. */
function useShowNewReply(run: Run | undefined): void {
  const wasReplying = useRef(run !== undefined);
  useEffect(() => {
    if (run && !wasReplying.current) scrollToEnd();
    wasReplying.current = run !== undefined;
  }, [run]);
}
