import { app } from 'electron';

/** Delays the exit until replies are saved and servers have stopped. */
export function disposeOnQuit(
  disposables: AsyncDisposableStack,
  onUnexpectedError: (error: unknown) => void,
): void {
  app.on('will-quit', (event) => {
    event.preventDefault();
    if (disposables.disposed) return;
    void disposables
      .disposeAsync()
      .catch(onUnexpectedError)
      .finally(() => app.exit());
  });
}
