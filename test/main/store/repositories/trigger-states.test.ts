import { expect, test } from 'vitest';
import { createStore } from '../fixture.ts';

test('an empty directory has a snapshot, and one that was never scanned has none', () => {
  const { triggerStates } = createStore();
  triggerStates.updateSnapshot('empty', []);
  expect(triggerStates.getSnapshot('empty')).toEqual(new Map());
  expect(triggerStates.getSnapshot('new')).toBeUndefined();
});

test('changes apply to the snapshot of one automation, and delete removes its rows', () => {
  const { triggerStates, db } = createStore();
  const files = ['a', 'b', 'c'].map((file) => ({ file, stamp: '1:1' }));
  for (const id of ['first', 'second']) triggerStates.updateSnapshot(id, files);
  triggerStates.updateSnapshot('first', [{ file: 'a' }, { file: 'b', stamp: '2:2' }]);
  expect(Object.fromEntries(triggerStates.getSnapshot('first'))).toEqual({ b: '2:2', c: '1:1' });

  triggerStates.delete('first');
  expect(triggerStates.getSnapshot('first')).toBeUndefined();
  expect(db.column('SELECT path FROM trigger_files')).toEqual(['a', 'b', 'c']);
});
