import type { ImportResult } from '../../../shared/server-candidates.ts';
import type { ServerManager } from '../../mcp/server-manager.ts';
import type { ServerRepository } from '../../store/secrets/server-repository.ts';
import type { BundleService } from '../bundles/bundle-service.ts';
import type { ImportContext } from './context.ts';
import { markExistingServers } from './merge.ts';

interface ImportServiceDependencies {
  servers: ServerRepository;
  serverManager: ServerManager;
  bundles: BundleService;
  importContext: ImportContext;
}

/**
 * Reads server candidates and compares them with the saved servers. Stores and starts nothing.
 * The parsers are loaded on first use, to keep them off the launch path.
 */
export class ImportService {
  readonly #dependencies: ImportServiceDependencies;

  constructor(dependencies: ImportServiceDependencies) {
    this.#dependencies = dependencies;
  }

  async readText(text: string): Promise<ImportResult> {
    const { readServerText } = await import('./read.ts');
    return this.#compareWithSaved(await readServerText(text, await this.#getContext()));
  }

  /** `reuseSecrets` is the user's consent to give a bundle the secrets of the one it replaces. */
  async readFile(file: string, reuseSecrets?: boolean): Promise<ImportResult> {
    const { readServerFile } = await import('./read.ts');
    const result = await readServerFile(file, await this.#getContext());
    return this.#compareWithSaved(result, reuseSecrets);
  }

  async findInOtherApps(): Promise<ImportResult> {
    const { findServers } = await import('./find.ts');
    return this.#compareWithSaved(await findServers(await this.#getContext()));
  }

  /** Users keep keys in their shell's startup files, which a desktop session does not run. */
  async #getContext(): Promise<ImportContext> {
    const { importContext, serverManager } = this.#dependencies;
    return { ...importContext, env: await serverManager.getLoginEnvironment() };
  }

  async #compareWithSaved(result: ImportResult, reuseSecrets = false): Promise<ImportResult> {
    const { servers, bundles } = this.#dependencies;
    const candidates = markExistingServers(result.servers, await servers.list());
    const updates = candidates.map((candidate) => bundles.prepareUpdate(candidate, reuseSecrets));
    return { ...result, servers: await Promise.all(updates) };
  }
}
