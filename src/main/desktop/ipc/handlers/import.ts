// oxlint-disable-next-line import/default -- the bundler gives the path of a self-contained build
import letterCounter from '../../../../../resources/letter-counter/index.js?modulePath';
import type { Handlers } from '../../../../shared/api/call.ts';
import type { importCalls } from '../../../../shared/api/import.ts';
import { BundleService } from '../../../servers/bundles/bundle-service.ts';
import { installExampleServer } from '../../../servers/example-server.ts';
import { ImportService } from '../../../servers/import/import-service.ts';
import { ServerService } from '../../../servers/server-service.ts';
import { writeFileAtomically } from '../../../system/atomic-write.ts';
import { FILE_FILTERS, showSaveDialog } from '../../os/file-dialogs.ts';
import type { Services } from '../../services.ts';

export function createImportHandlers(services: Services): Handlers<typeof importCalls> {
  const dependencies = { ...services, servers: services.store.servers };
  const servers = new ServerService(dependencies);
  const bundles = new BundleService(dependencies);
  const importer = new ImportService({ ...dependencies, bundles });

  services.events.on('server.removed', ({ id }) => void bundles.remove(id));

  return {
    'import.readText': ({ text }) => importer.readText(text),
    'import.readFile': ({ path: file, reuseSecrets }) => importer.readFile(file, reuseSecrets),
    'import.find': () => importer.findInOtherApps(),
    'import.example': () => installExampleServer(letterCounter, services.dataDirectory),
    'import.installBundle': ({ file, sha256, draft }) => bundles.install(file, sha256, draft),
    'import.exportText': ({ ids }) => servers.export(ids),
    'import.exportFile': async ({ ids }) => {
      const file = await showSaveDialog('mcp', FILE_FILTERS.json);
      if (file) await writeFileAtomically(file, await servers.export(ids));
      return file;
    },
  };
}
