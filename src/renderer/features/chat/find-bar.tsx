import { ChevronDown, ChevronUp, Search, X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import { runCommand, useCommand } from '../../state/commands.ts';
import { IconButton } from '../../ui/button.tsx';
import { useMatches } from './use-matches.ts';

export function Find({ chatId }: { chatId: string }): ReactNode {
  const [focusRequestCount, setFocusRequestCount] = useState(0);
  useCommand('chat.find', () => setFocusRequestCount(focusRequestCount + 1));

  function close(): void {
    setFocusRequestCount(0);
    runCommand('composer.focus');
  }

  return (
    focusRequestCount > 0 && (
      <FindBar chatId={chatId} focusRequestCount={focusRequestCount} onClose={close} />
    )
  );
}

interface Props {
  chatId: string;
  focusRequestCount: number;
  onClose: () => void;
}

function FindBar({ chatId, focusRequestCount, onClose }: Props): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const [query, setQuery] = useState('');
  const { summary, step } = useMatches(chatId, query.trim());

  useEffect(() => {
    input.current?.focus();
    input.current?.select();
  }, [focusRequestCount]);

  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing || !['Enter', 'Escape'].includes(event.key)) return;
    event.preventDefault();
    if (event.key === 'Escape') onClose();
    else step(event.shiftKey ? 1 : -1);
  }

  return (
    <search className="absolute top-2 right-4 z-10 flex h-9 w-96 max-w-[90%] items-center gap-1 popup pr-1.5 pl-2.5 [anchor-name:--find-bar] has-[input:focus]:border-accent">
      <Search className="text-muted" />
      <input
        ref={input}
        aria-label="Find in this chat"
        placeholder="Find in this chat"
        dir="auto"
        className="min-w-0 flex-1 px-1 outline-none"
        value={query}
        onChange={({ target }) => setQuery(target.value)}
        onKeyDown={onKeyDown}
      />
      <output className="shrink-0 px-1 text-xs text-muted tabular-nums">{summary}</output>
      <IconButton
        size="sm"
        icon={ChevronUp}
        data-repeatable
        label="Earlier match"
        shortcut="Enter"
        onClick={() => step(-1)}
      />
      <IconButton
        size="sm"
        icon={ChevronDown}
        data-repeatable
        label="Later match"
        shortcut="Shift+Enter"
        onClick={() => step(1)}
      />
      <IconButton size="sm" icon={X} label="Close find" shortcut="Escape" onClick={onClose} />
    </search>
  );
}
