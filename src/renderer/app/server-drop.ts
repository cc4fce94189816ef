import type { DragEvent } from 'react';
import { openAddServerFile } from '../state/add-server.ts';

/** Props for a screen on which a dropped file can only be a config or a bundle. */
export const serverDropZone = {
  onDragOver(event: DragEvent): void {
    if (event.dataTransfer.types.includes('Files')) event.preventDefault();
  },
  onDrop(event: DragEvent): void {
    const [file] = event.dataTransfer.files;
    if (!file || event.defaultPrevented) return;
    event.preventDefault();
    openAddServerFile(file);
  },
};
