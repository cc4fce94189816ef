import { create } from 'zustand';

const MAX_TOAST_COUNT = 3;

export interface Action {
  label: string;
  run: () => unknown;
}

export interface Toast {
  message: string;
  tone?: 'danger';
  action?: Action;
}

export const useToasts = create<(Toast & { id: string })[]>(() => []);

/** Replaces an existing toast with the same message, unless that toast has an action. */
export function showToast(next: Toast): void {
  const retained = useToasts.getState().filter((old) => old.action || old.message !== next.message);
  useToasts.setState(
    [...retained, { ...next, id: crypto.randomUUID() }].slice(-MAX_TOAST_COUNT),
    true,
  );
}

export function dismissToast(id: string): void {
  useToasts.setState((toasts) => toasts.filter((toast) => toast.id !== id), true);
}

/** Dismisses the toast whose action is `run`. */
export function removeToastAction(run: Action['run']): void {
  useToasts.setState((toasts) => toasts.filter(({ action }) => action?.run !== run), true);
}

/** `path` is the result of a save dialog, and is undefined if the user cancelled. */
export function showSavedToast(path: string | undefined): void {
  if (path) showToast({ message: `Saved to ${path}` });
}
