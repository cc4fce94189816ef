import { app, shell } from 'electron';
import type { appCalls } from '../../../../shared/api/app.ts';
import type { Handlers } from '../../../../shared/api/call.ts';
import { showDirectoryDialog } from '../../os/file-dialogs.ts';
import { hasKeyring } from '../../os/keyring.ts';
import { canStartAtLogin } from '../../os/login-item.ts';
import type { Services } from '../../services.ts';
import { findNewerRelease } from '../../updates.ts';

/** The release workflow sets `MAIN_VITE_RELEASE_URL` to its own repository at build time. */
const releaseUrl = process.env.SATCHEL_RELEASE_URL ?? import.meta.env.MAIN_VITE_RELEASE_URL;

export function createAppHandlers(services: Services): Handlers<typeof appCalls> {
  const { store, window, emit, dataDirectory, openLink, signal } = services;
  return {
    'app.info': async () => ({
      version: app.getVersion(),
      platform: process.platform,
      dataDirectory,
      hasKeyring: await hasKeyring(),
      canStartAtLogin: canStartAtLogin(app, process.platform),
    }),
    'app.newerRelease': () => findNewerRelease(releaseUrl, app.getVersion(), signal),
    'app.openLink': ({ url }) => openLink(url),
    'app.openDataDirectory': async () => {
      await shell.openPath(dataDirectory);
    },
    'app.pickDirectory': showDirectoryDialog,
    'app.showing': ({ chatId }) => window.setVisibleChat(chatId),
    'app.setUnsavedInput': ({ hasUnsavedInput }) => {
      window.hasUnsavedInput = hasUnsavedInput;
    },
    'settings.get': () => store.settings.get(),
    'settings.update': (patch) => emit('settings.changed', store.settings.update(patch)),
  };
}
