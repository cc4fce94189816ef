import { buildChildEnvironment } from '../environment/child-environment.ts';
import { getLoginEnvironment } from '../environment/login-environment.ts';
import { type Environment, ProcessTree, type ProcessSpec } from './process-tree.ts';
import { Watchdog } from './watchdog.ts';

interface LauncherOptions {
  env: Environment;
  platform: NodeJS.Platform;
  /** Searched after the login PATH. */
  extraDirectories: string[];
}

/** Starts processes with the user's login environment, and stops them when it is closed. */
export class Launcher {
  readonly #options: LauncherOptions;
  readonly #watchdog: Watchdog;
  readonly #runningTrees = new Set<ProcessTree>();
  #loginEnvironment?: Promise<Environment>;

  constructor(options: LauncherOptions) {
    this.#options = options;
    this.#watchdog = new Watchdog(options.platform);
  }

  getLoginEnvironment(): Promise<Environment> {
    const { env, platform } = this.#options;
    this.#loginEnvironment ??= getLoginEnvironment(env, platform, (shell) => this.start(shell));
    return this.#loginEnvironment;
  }

  async buildEnvironment(overrides: Record<string, string>): Promise<Environment> {
    const { platform, extraDirectories } = this.#options;
    const inherited = await this.getLoginEnvironment();
    return buildChildEnvironment({ inherited, extraDirectories, overrides }, platform);
  }

  /** An installer may have changed the shell's startup files since they were read. */
  clearLoginEnvironment(): void {
    this.#loginEnvironment = undefined;
  }

  start(spec: ProcessSpec): ProcessTree {
    const tree = new ProcessTree(spec, this.#watchdog, this.#options.platform);
    this.#runningTrees.add(tree);
    void tree.exited.then(() => tree.stop()).then(() => this.#runningTrees.delete(tree));
    return tree;
  }

  async close(): Promise<void> {
    await Promise.all(Array.from(this.#runningTrees, (tree) => tree.stop()));
  }
}
