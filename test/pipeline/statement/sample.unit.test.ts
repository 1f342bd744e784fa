import { expect, test } from 'vitest';
import { inFewFiles } from '../../../pipeline/statement/evidence/sample.js';

function filesTaken(lines: Record<string, string>, about: string) {
  const linesOf = new Map(Object.entries(lines).map(([file, own]) => [`${file}::test`, new Set(own)]));
  const rank = (id: string) => Number(!about.includes(id.charAt(0)));
  return inFewFiles([...linesOf.keys()], linesOf, rank)
    .map((id) => id.charAt(0))
    .join('');
}

test.each([
  ['three that are about the feature are enough', { a: '1', b: '12', c: '12', d: '12' }, 'abcd', 'bcd'],
  ['one that only passes through must run a new line', { a: '12', b: '123', c: '12' }, 'a', 'ab'],
  ['a fourth is taken for a line of its own', { a: '12', b: '12', c: '12', d: '3' }, 'abcd', 'abcd'],
  ['there is always one', { a: '', b: '' }, '', 'a'],
])('files that are watched: %s', (_, lines, about, taken) => {
  expect(filesTaken(lines, about)).toBe(taken);
});
