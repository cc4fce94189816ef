import { useEffect, useEffectEvent } from 'react';
import { type Command, type CommandId, commands } from '../../shared/commands.ts';
import { listen } from '../api.ts';
import { getAccelerator } from './accelerator.ts';
import { hasUnsavedDialog } from './navigation.ts';

let handlers: { id: string; run: () => unknown }[] = [];

/** Handles a command while the component is mounted and `enabled`. The newest handler wins. */
export function useCommand(id: CommandId, handler: () => unknown, enabled = true): void {
  const onCommand = useEffectEvent(handler);
  useEffect(() => {
    if (!enabled) return;
    const entry = { id, run: () => onCommand() };
    handlers = [entry, ...handlers];
    return () => {
      handlers = handlers.filter((other) => other !== entry);
    };
  }, [id, enabled]);
}

export function canRun(id: CommandId): boolean {
  return handlers.some((handler) => handler.id === id);
}

export function runCommand(id: string): void {
  handlers.find((handler) => handler.id === id)?.run();
}

/** While a modal is open, commands that would act on the content behind it are blocked. */
function runUnlessModalOpen({ id, menu }: Command): void {
  // The palette can navigate, which would unmount the dialog.
  if (id === 'view.palette' && hasUnsavedDialog()) return;
  const isAllowedInModal = menu === 'View' || menu === 'Help' || id === 'chat.stop';
  if (isAllowedInModal || !document.querySelector('[data-modal]')) runCommand(id);
}

listen('app.command', ({ id }) => {
  const command = commands.find((entry) => entry.id === id);
  if (command) runUnlessModalOpen(command);
});

window.addEventListener('keydown', (event) => {
  if (event.defaultPrevented || event.isComposing) return;
  const pressed = getAccelerator(event, navigator.userAgent.includes('Macintosh'));
  const command = commands.find(({ accelerator }) => accelerator === pressed);
  if (!command || !canRun(command.id)) return;
  // The native menu receives only unhandled keys, so the command does not run twice.
  event.preventDefault();
  // Key repeat applies only to navigation commands.
  if (!event.repeat || command.menu === 'Go') runUnlessModalOpen(command);
});
