import { app, type BrowserWindow, dialog } from 'electron';

/** Asks for confirmation before `window` closes, also at quit, while `hasUnsavedInput` is true. */
export function installCloseGuard(window: BrowserWindow, hasUnsavedInput: () => boolean): void {
  let state: 'idle' | 'asking' | 'confirmed' = 'idle';
  let isQuitting = false;
  const onBeforeQuit = (): void => void (isQuitting = true);
  app.on('before-quit', onBeforeQuit);
  window.on('closed', () => app.off('before-quit', onBeforeQuit));

  async function confirmClose(): Promise<void> {
    state = 'asking';
    const { response } = await dialog.showMessageBox(window, {
      type: 'warning',
      message: 'Discard your changes?',
      detail: 'What you entered in a form has not been saved.',
      buttons: ['Keep editing', 'Discard'],
      cancelId: 0,
    });
    state = response === 1 ? 'confirmed' : 'idle';
    if (state === 'idle') isQuitting = false;
    else if (isQuitting) app.quit();
    else window.close();
  }

  window.on('close', (event) => {
    if (state === 'confirmed' || !hasUnsavedInput()) return;
    event.preventDefault();
    if (state === 'idle') void confirmClose();
  });
}
