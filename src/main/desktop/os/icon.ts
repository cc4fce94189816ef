import path from 'node:path';
import { app, type NativeImage, nativeImage } from 'electron';

export function loadSmallIcon(width: number): NativeImage {
  const file = path.join(app.getAppPath(), 'resources', 'icon.png');
  return nativeImage.createFromPath(file).resize({ width });
}
