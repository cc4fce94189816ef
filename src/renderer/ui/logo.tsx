import type { ReactNode } from 'react';
import icon from '../../../resources/icon.svg?inline';

/** The scale removes the margin that the icon file has for the macOS Dock. */
export function Logo({ className }: { className: string }): ReactNode {
  return <img src={icon} alt="" draggable={false} className={`scale-124 ${className}`} />;
}
