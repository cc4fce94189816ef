import { expect, test } from 'vitest';
import { matchAppError, createStore, options } from '../fixture.ts';

test('a setting that cannot be read gets its default, and the others are kept', () => {
  const store = createStore();
  store.settings.update({ theme: 'dark', zoom: 1.5, stepLimit: 30 });
  store.db.run(`UPDATE records SET body = '{"id":"zoom","value":"huge"}' WHERE id = 'zoom'`);
  store.db.run(`UPDATE records SET body = '{"id' WHERE id = 'stepLimit'`);
  expect(store.settings.get()).toMatchObject({ theme: 'dark', zoom: 1, stepLimit: 12 });
});

test('an invalid setting is rejected by name, and undefined resets one', () => {
  const { settings } = createStore();
  settings.update({ theme: 'dark' });
  expect(() => settings.update({ theme: 'light', zoom: 40 })).toThrow(
    matchAppError('invalid-setting'),
  );
  expect(() => settings.update({ zoom: 40 })).toThrow('zoom');
  expect(() => settings.update({ registryUrl: 'not a url' })).toThrow('registryUrl');
  expect(settings.get().theme).toBe('dark');
  expect(settings.update({ theme: undefined }).theme).toBe('system');
});

test('records keep their order, and an unreadable one is reported but kept', () => {
  const store = createStore();
  const { profiles } = store;
  for (const id of ['b', 'c', 'a', 'd']) profiles.put({ id, name: id, options });
  profiles.put({ id: 'b', name: 'Renamed', options });
  profiles.delete('d');
  store.db.run(`UPDATE records SET body = '[]' WHERE id = 'c'`);

  expect(profiles.list().map(({ name }) => name)).toEqual(['Renamed', 'a']);
  expect(store.listErrors()).toMatchObject([{ message: expect.stringContaining('profiles') }]);
  expect(store.db.column(`SELECT body FROM records WHERE id = 'c'`)).toEqual(['[]']);
});
