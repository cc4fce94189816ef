import { expect, onTestFinished, test, vi } from 'vitest';
import { createChat, createStore, addMessage } from '../fixture.ts';

const createTextPart = (value) => ({ type: 'text', text: value });
const readBranch = (store, id) => store.branches.read(id, store.chats.get(id).leafId);

test('a long branch is read completely and in order, also while another chat is being read', async () => {
  const store = createStore();
  const texts = Array.from({ length: 601 }, (_, index) => `Line ${index}`);
  const long = store.transaction(() => createChat(store, 'Long', ...texts));
  const short = createChat(store, 'Short', 'Hello');
  const branches = await Promise.all([readBranch(store, long.id), readBranch(store, short.id)]);
  expect(branches).toEqual([long.messages, short.messages]);
});

test('a branch that is read again has every change, and reuses the messages without one', async () => {
  const store = createStore();
  const { id, messages } = createChat(store, 'Tides', 'When?', 'At');
  const [question, reply] = await readBranch(store, id);

  store.messages.savePart(reply.id, 0, createTextPart('At six'));
  expect((await readBranch(store, id))[1].parts).toEqual([createTextPart('At six')]);
  store.messages.save({ ...reply, status: 'stopped' });
  expect((await readBranch(store, id))[1]).toEqual({ ...messages[1], status: 'stopped' });

  const retry = addMessage(store, id, 'At seven', { parentId: question.id });
  const branch = await readBranch(store, id);
  expect(branch).toEqual([question, retry]);
  expect(branch[0]).toBe(question);
});

test.each([
  ['once the chat is deleted', (store, id) => store.chats.delete(id)],
  ['after ten minutes without a read', () => vi.advanceTimersByTime(600_000)],
])('messages are evicted from the cache %s', async (_, evict) => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const store = createStore();
  const { id } = createChat(store, 'Tides', 'When?');
  const [before] = await readBranch(store, id);
  evict(store, id);
  const [after] = await store.branches.read(id, before.id);
  expect(after).toEqual(before);
  expect(after).not.toBe(before);
});
