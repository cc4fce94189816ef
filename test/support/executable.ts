import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from '@playwright/test';

/** Playwright cannot launch an app whose fuses are set, but `connect` can reach its page. */
export function startExecutable([executable, ...args], { sandbox = false, ...options }) {
  const switches = ['--disable-gpu', '--use-mock-keychain', '--remote-debugging-port=0'];
  if (!sandbox) switches.push('--no-sandbox');
  const child = spawn(executable, [...args, ...switches], options);
  const exited = once(child, 'exit');
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  let browser;

  return {
    pid: child.pid,
    exited,
    output: () => output,
    async connect() {
      while (!/ws:\/\/\S+\s/.test(output)) {
        if ((child.exitCode ?? child.signalCode) !== null) {
          throw new Error(`The app did not start:\n${output}`);
        }
        await sleep(50);
      }
      browser = await chromium.connectOverCDP(/ws:\/\/\S+/.exec(output)[0]);
      const [context] = browser.contexts();
      return context.pages()[0] ?? context.waitForEvent('page');
    },
    /** Asks the app itself where it can, since `program` may be a wrapper around it. */
    async quit() {
      const session = await browser?.newBrowserCDPSession().catch(() => undefined);
      // The app goes before it has answered.
      if (session) session.send('Browser.close').catch(() => {});
      else child.kill();
      await exited;
    },
  };
}
