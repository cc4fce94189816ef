import { useEffect, useState } from 'react';
import { flushSync } from 'react-dom';
import { updateSettings, useSettings } from '../../state/settings.ts';

/** Only zoom makes the window this narrow. */
const narrowViewport = matchMedia('(width < 40rem)');

/** Returns the user's setting, overridden to collapsed while the viewport is narrow. */
export function useCollapsed(): [boolean, (collapsed: boolean) => void] {
  const { sidebarCollapsed } = useSettings();
  // Reading `matches` on every render would swallow the change event.
  const [collapsed, setCollapsed] = useState(() => sidebarCollapsed || narrowViewport.matches);

  useEffect(() => {
    const syncCollapsed = (): void => setCollapsed(sidebarCollapsed || narrowViewport.matches);
    narrowViewport.addEventListener('change', syncCollapsed);
    return () => narrowViewport.removeEventListener('change', syncCollapsed);
  }, [sidebarCollapsed]);

  function collapse(next: boolean): void {
    // At once, so that the caller can focus what has just appeared.
    flushSync(() => setCollapsed(next));
    void updateSettings({ sidebarCollapsed: next });
  }

  return [collapsed, collapse];
}
