import { Notification } from 'electron';
import type { Services } from '../services.ts';

/** Notifies when a chat that is not visible ends or needs input. Never includes reply text. */
export function setUpNotifications({ store, window, events, automations }: Services): void {
  // Retained until closed, because a garbage-collected notification emits no click.
  const notificationsById = new Map<string, Notification>();

  /** Replaces the previous notification for the chat or automation `id`. */
  function showNotification(
    id: string,
    text: { title: string; body: string },
    onClick: () => void,
  ): void {
    if (!store.settings.get().notifications) return;
    const notification = new Notification(text);
    notification.on('click', onClick);
    notification.on('close', () => {
      if (notificationsById.get(id) === notification) notificationsById.delete(id);
    });
    notificationsById.get(id)?.close();
    notificationsById.set(id, notification);
    notification.show();
  }

  function notifyAboutChat(chatId: string, body: string): void {
    const isVisible = window.isFocused && window.chatId === chatId;
    if (isVisible || !store.chats.has(chatId)) return;
    const { title } = store.chats.get(chatId);
    showNotification(chatId, { title, body }, () => window.showAndEmit('app.showChat', { chatId }));
  }

  let waitingChatIds = new Set<string>();
  events.on('runs.changed', (runs) => {
    const waitingRuns = runs.filter(({ inputRequests }) => inputRequests.length > 0);
    for (const { chatId, inputRequests } of waitingRuns) {
      if (waitingChatIds.has(chatId)) continue;
      const isApproval = inputRequests[0]?.kind === 'approval';
      notifyAboutChat(
        chatId,
        isApproval ? 'A tool call needs your approval.' : 'A question needs your answer.',
      );
    }
    waitingChatIds = new Set(waitingRuns.map(({ chatId }) => chatId));
  });
  events.on('automation.ended', ({ id, state, cause }) => {
    if (state === 'cancelled') return;
    notifyAboutChat(
      id,
      state === 'done' ? 'The run has finished.' : `The run failed. ${cause ?? ''}`,
    );
  });
  events.on('automation.unrecorded', ({ id, name, cause }) => {
    showNotification(id, { title: name, body: cause }, () => window.show());
  });
  events.on('message.changed', ({ chatId, status }) => {
    if (automations.log.isRunning(chatId)) return;
    if (status === 'failed') notifyAboutChat(chatId, 'The reply failed.');
    else if (status === 'done' || status === 'length')
      notifyAboutChat(chatId, 'The reply is ready.');
  });
}
