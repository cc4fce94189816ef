import type { automationCalls } from '../../../../shared/api/automations.ts';
import type { Handlers } from '../../../../shared/api/call.ts';
import { createDraftFromChat } from '../../../automations/draft-from-chat.ts';
import { listUpcomingRuns } from '../../../automations/triggers/schedule.ts';
import { FILE_FILTERS, showSaveDialog } from '../../os/file-dialogs.ts';
import type { Services } from '../../services.ts';

const UPCOMING_RUN_COUNT = 3;

const importSharing = (): Promise<typeof import('../../../automations/sharing.ts')> =>
  import('../../../automations/sharing.ts');

export function createAutomationHandlers(services: Services): Handlers<typeof automationCalls> {
  const { automations, store, importContext } = services;
  return {
    'automations.list': () => automations.listViews(),
    'automations.save': ({ id, draft, allowedTools }) => automations.save(draft, id, allowedTools),
    'automations.allowedTools': ({ id }) => automations.listAllowedTools(id),
    'automations.delete': ({ id }) => automations.delete(id),
    'automations.run': ({ id }) => automations.requestRun(automations.get(id).id, 'manual'),
    'automations.cancel': ({ id }) => automations.cancelRun(id),
    'automations.runs': ({ id, limit }) => automations.log.list(id, limit),
    'automations.upcoming': (trigger) => listUpcomingRuns(trigger, Date.now(), UPCOMING_RUN_COUNT),
    'automations.fromChat': ({ chatId }) => createDraftFromChat(store, chatId),
    'automations.export': async ({ id }) => {
      const { name } = automations.get(id);
      const file = await showSaveDialog(name, FILE_FILTERS.json, 'automation.json');
      if (file) await (await importSharing()).writeSharedAutomation(services, id, file);
      return file;
    },
    'automations.link': async ({ id }) => (await importSharing()).createShareLink(services, id),
    'automations.read': async (source) =>
      (await importSharing()).readSharedAutomation(
        source,
        importContext,
        await store.servers.list(),
      ),
  };
}
