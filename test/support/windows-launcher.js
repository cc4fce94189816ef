// Runs on a Windows build of Node.js, in a directory that contains `spec.json`. Starts that process
// through `Launcher`, reads its first line of output, stops it, and writes `report.json`.
// It uses files because Node.js under Wine cannot open a Unix pipe.
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { Launcher } from '../../src/main/system/processes/launcher.ts';

const { command, args, env } = JSON.parse(readFileSync('spec.json', 'utf8'));
const launcher = new Launcher({
  env: process.env,
  platform: process.platform,
  extraDirectories: [path.dirname(process.execPath), path.resolve('Program Files')],
});
const tree = launcher.start({ command, args, env: await launcher.buildEnvironment(env) });
const [line] = await Promise.race([
  once(createInterface(tree.child.stdout), 'line'),
  tree.exited.then(() => []),
]);
await launcher.close();
writeFileSync('report.json', JSON.stringify({ line, exit: await tree.exited }));
