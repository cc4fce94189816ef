import { safeStorage } from 'electron';
import type { Cipher } from '../../store/secrets/secret-store.ts';

/** The synchronous API, which is all that the fallback Electron has. Electron 46 removed it. */
interface SynchronousSafeStorage {
  isEncryptionAvailable: () => boolean;
  encryptString: (text: string) => Buffer;
  decryptString: (bytes: Buffer) => string;
}

const synchronousStorage =
  'encryptStringAsync' in (safeStorage as object)
    ? undefined
    : (safeStorage as unknown as SynchronousSafeStorage);

/** On Linux, `basic_text` encrypts with a hard-coded key, so it counts as no keyring. */
export async function hasKeyring(): Promise<boolean> {
  if (process.platform !== 'linux') return true;
  if (safeStorage.getSelectedStorageBackend() === 'basic_text') return false;
  return synchronousStorage?.isEncryptionAvailable() ?? safeStorage.isAsyncEncryptionAvailable();
}

export async function createKeyringCipher(): Promise<Cipher | undefined> {
  if (!(await hasKeyring())) return undefined;
  return {
    encrypt: async (text) =>
      synchronousStorage?.encryptString(text) ?? safeStorage.encryptStringAsync(text),
    decrypt: async (bytes) =>
      synchronousStorage?.decryptString(bytes) ??
      (await safeStorage.decryptStringAsync(bytes)).result,
  };
}
