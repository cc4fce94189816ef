import { expect, test } from 'vitest';
import { rankItems } from '../../../../src/renderer/features/palette/rank.ts';

const items = ['Add a server', 'Servers', 'Café menu'].map((title) => ({ title }));
const rankTitles = (query) => rankItems(items, query).map(({ title }) => title);

test('a title that begins with the query comes before one that only contains it', () => {
  expect(rankTitles('serv')).toEqual(['Servers', 'Add a server']);
});

test('words match in any order, case and accent', () => {
  expect(rankTitles(' MENU cafe')).toEqual(['Café menu']);
  expect(rankTitles('menu server')).toEqual([]);
});
