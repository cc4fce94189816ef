import { type BrowserWindow, type Rectangle, screen } from 'electron';
import type { Store } from '../../store/store.ts';

const DEFAULT_SIZE = { width: 1160, height: 800 };
const SAVE_DEBOUNCE_MS = 400;

/** Returns the saved bounds, clamped to a connected display. */
export function loadWindowState(store: Store): { bounds: Partial<Rectangle>; maximized: boolean } {
  const state = store.windowStates.get('main');
  if (!state) return { bounds: DEFAULT_SIZE, maximized: false };
  const area = screen.getDisplayMatching(state.bounds).workArea;
  const width = Math.min(state.bounds.width, area.width);
  const height = Math.min(state.bounds.height, area.height);
  const x = Math.max(area.x, Math.min(state.bounds.x, area.x + area.width - width));
  const y = Math.max(area.y, Math.min(state.bounds.y, area.y + area.height - height));
  return { bounds: { x, y, width, height }, maximized: state.maximized };
}

export function persistWindowState(window: BrowserWindow, store: Store): void {
  let timer: NodeJS.Timeout | undefined;
  const saveState = (): void => {
    clearTimeout(timer);
    const state = { id: 'main', bounds: window.getNormalBounds(), maximized: window.isMaximized() };
    try {
      store.windowStates.put(state);
    } catch {
      // A failed write, such as on a full disk, must not prevent the window from closing.
    }
  };
  const scheduleSave = (): void => {
    clearTimeout(timer);
    timer = setTimeout(saveState, SAVE_DEBOUNCE_MS);
  };
  window.on('resize', scheduleSave).on('move', scheduleSave).on('close', saveState);
  window.on('closed', () => clearTimeout(timer));
}
