import { invoke, listen } from '../api.ts';
import { createLiveList } from './live-list.ts';

const automations = createLiveList(
  () => invoke('automations.list'),
  (view) => view.automation.id,
);

export const useAutomations = automations.use;

listen('automation.changed', automations.put);
listen('automation.removed', ({ id }) => automations.remove(id));
listen('chats.reloaded', automations.reload);
