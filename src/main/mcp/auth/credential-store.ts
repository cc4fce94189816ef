import type {
  OAuthDiscoveryState,
  StoredOAuthClientInformation,
  StoredOAuthTokens,
} from '@modelcontextprotocol/client';

/** The part of `SecretStore` that OAuth needs. */
export interface Secrets {
  get: (key: string) => Promise<string | undefined>;
  set: (key: string, text: string) => Promise<void>;
  delete: (key: string) => Promise<void>;
}

/** The result of a sign-in. It is stored as JSON, so the field names must not change. */
export interface OAuthCredentials {
  /** The server's URL. The tokens are sent to no other. */
  url: string;
  redirectUrl: string;
  client?: StoredOAuthClientInformation;
  tokens?: StoredOAuthTokens;
  discovery?: OAuthDiscoveryState;
}

/** From the `WWW-Authenticate` header of the server's last rejection. */
export interface AuthChallenge {
  resourceMetadataUrl?: URL;
  scope?: string;
}

/** One server's OAuth state. It outlives connections. */
export class OAuthCredentialStore {
  challenge: AuthChallenge = {};
  readonly #key: string;
  readonly #secrets?: Secrets;
  readonly #onSecrets: (secrets: string[]) => void;
  #credentials?: Promise<OAuthCredentials | undefined>;

  constructor(id: string, secrets: Secrets | undefined, onSecrets: (secrets: string[]) => void) {
    this.#key = `oauth/${id}`;
    this.#secrets = secrets;
    this.#onSecrets = onSecrets;
  }

  async getCredentials(url: string): Promise<OAuthCredentials | undefined> {
    this.#credentials ??= this.#load();
    const credentials = await this.#credentials;
    return credentials?.url === url ? credentials : undefined;
  }

  async save(credentials: OAuthCredentials): Promise<void> {
    this.#credentials = Promise.resolve(this.#reportSecrets(credentials));
    await this.#secrets?.set(this.#key, JSON.stringify(credentials));
  }

  async delete(): Promise<void> {
    this.#credentials = Promise.resolve(undefined);
    await this.#secrets?.delete(this.#key);
  }

  async #load(): Promise<OAuthCredentials | undefined> {
    // If the keyring is locked, the user can sign in again.
    const text = await this.#secrets?.get(this.#key).catch(() => undefined);
    return text ? this.#reportSecrets(JSON.parse(text)) : undefined;
  }

  #reportSecrets(credentials: OAuthCredentials): OAuthCredentials {
    const { tokens, client } = credentials;
    const values = [tokens?.access_token, tokens?.refresh_token, client?.client_secret];
    this.#onSecrets(values.filter((value) => value !== undefined));
    return credentials;
  }
}
