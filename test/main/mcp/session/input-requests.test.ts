import { once } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startFeatureServer } from '../../../support/remote-servers.ts';
import { withCleanup, startServer } from '../../../support/server-manager-fixture.ts';
import { createRemoteConfig, createTestServerConfig } from '../../../support/test-servers.ts';

const acceptName = async () => ({ action: 'accept', content: { name: 'me' } });
const createSampler = (model) => vi.fn(async () => ({ model, text: 'Yes' }));
/** A user who does not respond. */
const createIdleHandler = () =>
  vi.fn((_request, signal) => once(signal, 'abort').then(() => Promise.reject(signal.reason)));

/** Starts a call that stays pending until the test ends. */
async function startPendingCall(server, callbacks, name = 'hang') {
  const controller = new AbortController();
  onTestFinished(() => controller.abort());
  server.callTool(name, {}, { signal: controller.signal, ...callbacks }).catch(() => {});
  await vi.waitUntil(() => server.getLog().includes(`"name":"${name}"`), { timeout: 30_000 });
}

test('on a shared stream, each caller is asked and the one that responds is used', async () => {
  const server = await startServer(createTestServerConfig('features'));
  const otherChat = { sample: createIdleHandler(), elicit: createIdleHandler() };
  await startPendingCall(server, otherChat);

  const sample = createSampler('own');
  expect(await server.callForText('ask_model', { question: '?' }, { sample })).toBe(
    'own said: Yes',
  );
  expect(await server.callForText('ask_name', {}, { elicit: acceptName })).toBe('oak for me');
  for (const handler of [sample, otherChat.sample, otherChat.elicit]) {
    const [request, signal] = handler.mock.lastCall;
    expect([request.isAmbiguous, signal.aborted]).toEqual([true, true]);
  }
});

test('a denial by another caller does not end the request', async () => {
  const server = await startServer(createTestServerConfig('features'));
  await startPendingCall(server, { sample: () => Promise.reject(new Error('Denied.')) });
  const sample = createSampler('own');
  expect(await server.callForText('ask_model', { question: '?' }, { sample })).toBe(
    'own said: Yes',
  );
});

test('concurrent calls of one caller get one unambiguous request', async () => {
  const server = await startServer(createTestServerConfig('features'));
  const callbacks = { caller: 'chat', sample: createSampler('own') };
  await startPendingCall(server, callbacks);
  expect(await server.callForText('ask_model', { question: '?' }, callbacks)).toBe('own said: Yes');
  expect(callbacks.sample).toHaveBeenCalledOnce();
  expect(callbacks.sample.mock.lastCall[0].isAmbiguous).toBeUndefined();
});

test("a request on a call's HTTP response stream goes only to that call", async () => {
  const { url } = await withCleanup(startFeatureServer());
  const server = await startServer(createRemoteConfig('features', `${url}/mcp`));
  const otherSample = createSampler('other');
  await startPendingCall(server, { sample: otherSample });
  const args = { question: '?', isRelated: true };
  expect(await server.callForText('ask_model', args, { sample: createSampler('own') })).toBe(
    'own said: Yes',
  );
  expect(otherSample).not.toHaveBeenCalled();
});

test("a modern server's request goes only to the call whose result contains it", async () => {
  const server = await startServer(createTestServerConfig('modern'));
  const otherElicit = createIdleHandler();
  await startPendingCall(server, { elicit: otherElicit }, 'greet');
  expect(await server.callForText('greet', {}, { elicit: acceptName })).toBe('Hello, me.');
  expect(otherElicit).toHaveBeenCalledOnce();
});

test('stopping a call cancels its input request', async () => {
  const server = await startServer(createTestServerConfig('features'));
  const controller = new AbortController();
  const { promise: requested, resolve } = Promise.withResolvers();
  const elicit = (_request, signal) => new Promise(() => resolve(signal));
  const call = server.callTool('ask_name', {}, { signal: controller.signal, elicit });
  const cancelSignal = await requested;
  expect(cancelSignal.aborted).toBe(false);
  controller.abort(new Error('Stopped.'));
  await expect(call).rejects.toThrow('Stopped.');
  expect(cancelSignal.aborted).toBe(true);
});
