import { useEffect } from 'react';
import { create } from 'zustand';
import type { BranchEntry, Chat, OpenChat } from '../../shared/chat.ts';
import { type ErrorInfo, toErrorInfo } from '../../shared/errors.ts';
import type { Message } from '../../shared/messages.ts';
import { applyPartChange } from '../../shared/parts.ts';
import { invoke, listen } from '../api.ts';

interface State {
  chatId?: string;
  /** Undefined until the chat has loaded. */
  chat?: Chat;
  branch: BranchEntry[];
  messages: ReadonlyMap<string, Message>;
  errorInfo?: ErrorInfo;
}

const CLOSED: State = { branch: [], messages: new Map() };
const useStore = create<State>(() => CLOSED);

function isOpen(chatId: string): boolean {
  return useStore.getState().chat?.id === chatId;
}

function mergeMessages(received: Message[]): Map<string, Message> {
  const messages = new Map(useStore.getState().messages);
  for (const message of received) messages.set(message.id, message);
  return messages;
}

function applySnapshot({ chat, branch, messages }: OpenChat): void {
  if (useStore.getState().chatId !== chat.id) return;
  useStore.setState({ chat, branch, messages: mergeMessages(messages), errorInfo: undefined });
}

listen('chat.branched', applySnapshot);

listen('chat.changed', (chat) => {
  const { chatId, errorInfo } = useStore.getState();
  if (isOpen(chat.id)) useStore.setState({ chat });
  else if (chatId === chat.id && errorInfo) void openChat(chat.id);
});

listen('chats.reloaded', () => {
  const { chatId } = useStore.getState();
  if (chatId) void openChat(chatId);
});

listen('message.changed', (message) => {
  if (isOpen(message.chatId)) useStore.setState({ messages: mergeMessages([message]) });
});

listen('message.part', ({ messageId, change }) => {
  const message = getLoadedMessage(messageId);
  if (!message) return;
  const parts = applyPartChange(message.parts, change);
  useStore.setState({ messages: mergeMessages([{ ...message, parts }]) });
});

/** With `messageId`, switches to a branch that contains that message. */
export async function openChat(chatId: string, messageId?: string): Promise<void> {
  if (useStore.getState().chatId !== chatId) useStore.setState({ ...CLOSED, chatId }, true);
  try {
    applySnapshot(await invoke('chats.open', { chatId, messageId }));
  } catch (error) {
    if (isOpen(chatId)) throw error;
    if (useStore.getState().chatId === chatId) useStore.setState({ errorInfo: toErrorInfo(error) });
  }
}

/** Fetches those of `ids` that are not loaded yet. */
export async function loadMessages(chatId: string, ids: string[]): Promise<void> {
  const missing = ids.filter((id) => !useStore.getState().messages.has(id));
  if (missing.length === 0) return;
  const received = await invoke('chats.messages', { ids: missing });
  if (isOpen(chatId)) useStore.setState({ messages: mergeMessages(received) });
}

/** Opens the chat if it is not the open one. */
export function useOpenChat(chatId: string | null): Chat | undefined {
  useEffect(() => {
    if (chatId && useStore.getState().chatId !== chatId) void openChat(chatId);
  }, [chatId]);
  return useStore((state) => (state.chatId === chatId ? state.chat : undefined));
}

export function useOpenError(chatId: string): ErrorInfo | undefined {
  return useStore((state) => (state.chatId === chatId ? state.errorInfo : undefined));
}

export function useBranch(): BranchEntry[] {
  return useStore((state) => state.branch);
}

export function useMessage(id: string | undefined): Message | undefined {
  return useStore((state) => (id ? state.messages.get(id) : undefined));
}

export function isOnBranch(messageId: string): boolean {
  return useStore.getState().branch.some(({ id }) => id === messageId);
}

export function getOpenChat(): Chat | undefined {
  return useStore.getState().chat;
}

/** For event handlers: does not subscribe to changes. */
export function getLoadedMessage(id: string): Message | undefined {
  return useStore.getState().messages.get(id);
}
