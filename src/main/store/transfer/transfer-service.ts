import type { BackupPreview, ExportFormat, ImportReport } from '../../../shared/api/transfer.ts';
import { AppError } from '../../../shared/errors.ts';
import type { Store } from '../store.ts';
import type { OpenBackup } from './restore.ts';

interface TransferDependencies {
  store: Store;
  /** Saves the text of streaming replies. */
  flushReplies: () => void;
  createTitle: (text: string) => string;
  /** Called after an import or a restore, also one that failed partway. */
  onChatsAdded: () => void;
  /** Called after a restore, also one that failed partway. */
  onConfigurationAdded: () => Promise<void>;
}

/** Export, import, backup and restore. Their modules are loaded on first use, to keep launch fast. */
export class TransferService {
  readonly #dependencies: TransferDependencies;
  #selected: { file: string; backup?: OpenBackup } | undefined;

  constructor(dependencies: TransferDependencies) {
    this.#dependencies = dependencies;
  }

  /** Without `chatId`, exports every chat. */
  async exportChats(file: string, format: ExportFormat, chatId?: string): Promise<void> {
    const { exportChats } = await import('./export.ts');
    this.#dependencies.flushReplies();
    await exportChats(this.#dependencies.store, file, format, chatId);
  }

  async importChats(file: string): Promise<ImportReport> {
    const { store, createTitle, onChatsAdded } = this.#dependencies;
    const { importChats } = await import('./import.ts');
    return importChats(store, file, createTitle).finally(onChatsAdded);
  }

  async writeBackup(file: string, passphrase?: string): Promise<void> {
    const { writeBackup } = await import('./backup.ts');
    this.#dependencies.flushReplies();
    await writeBackup(this.#dependencies.store, file, passphrase);
  }

  /** Selects the backup to restore. An encrypted one needs `openBackup` with its passphrase next. */
  async selectBackup(file: string): Promise<BackupPreview | 'encrypted'> {
    this.#selected = { file };
    const { isEncrypted } = await import('./backup-file.ts');
    return (await isEncrypted(file)) ? 'encrypted' : this.openBackup();
  }

  async openBackup(passphrase?: string): Promise<BackupPreview> {
    const selected = this.#selected;
    if (!selected) throw createNoBackupError();
    const { openBackup } = await import('./restore.ts');
    selected.backup = await openBackup(this.#dependencies.store, selected.file, passphrase);
    return selected.backup.preview;
  }

  /** Restores the open backup. After a failure it stays open, so that the restore can be retried. */
  async restoreBackup(): Promise<ImportReport> {
    const backup = this.#selected?.backup;
    if (!backup) throw createNoBackupError();
    try {
      const report = await backup.restore();
      this.#selected = undefined;
      return report;
    } finally {
      this.#dependencies.onChatsAdded();
      await this.#dependencies.onConfigurationAdded();
    }
  }
}

function createNoBackupError(): AppError {
  return new AppError({ code: 'no-backup', message: 'Choose the backup again.' });
}
