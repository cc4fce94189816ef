import { create } from 'zustand';

export interface MessageTarget {
  messageId: string;
  /** Called once the message is rendered. */
  scrollIntoView: (row: HTMLElement) => void;
}

export type ScrollTarget = MessageTarget | 'end';

interface TranscriptState {
  /** The pending scroll request. */
  target?: ScrollTarget;
  inspectedId?: string;
}

export const useTranscriptState = create<TranscriptState>(() => ({}));

/** Delivers each target once, including one that was set before the subscription. */
export function subscribeToScrollTargets(onTarget: (target: ScrollTarget) => void): () => void {
  function deliver({ target }: TranscriptState): void {
    if (!target) return;
    useTranscriptState.setState({ target: undefined });
    // Deferred until the other state changes of this task have rendered.
    setTimeout(() => onTarget(target));
  }
  deliver(useTranscriptState.getState());
  return useTranscriptState.subscribe(deliver);
}

function scrollToTop(row: HTMLElement): void {
  row.scrollIntoView({ block: 'start' });
}

export function scrollToMessage(messageId: string, scrollIntoView = scrollToTop): void {
  useTranscriptState.setState({ target: { messageId, scrollIntoView } });
}

export function scrollToEnd(): void {
  useTranscriptState.setState({ target: 'end' });
}

export function inspectMessage(inspectedId: string | undefined): void {
  useTranscriptState.setState({ inspectedId });
}
