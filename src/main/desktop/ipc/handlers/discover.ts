import type { Handlers } from '../../../../shared/api/call.ts';
import type { discoverCalls } from '../../../../shared/api/discover.ts';
import { DiscoverService } from '../../../servers/discover/discover-service.ts';
import type { Services } from '../../services.ts';

export function createDiscoverHandlers(services: Services): Handlers<typeof discoverCalls> {
  const discover = new DiscoverService(services);
  return {
    'discover.featured': () => discover.listFeatured(),
    'discover.search': ({ query, cursor }) => discover.search(query, cursor),
    'discover.download': (download) =>
      discover.download(download, (progress) =>
        services.emit('discover.progress', { sha256: download.sha256, progress }),
      ),
    'discover.cancelDownload': ({ sha256 }) => discover.cancelDownload(sha256),
  };
}
