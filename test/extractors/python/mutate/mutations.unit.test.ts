import { expect, test } from 'vitest';
import { readMutations } from '../../../../extractors/python/mutate/mutations.js';
import { textFile } from '../../../../tree/tree.js';

/** What one line of a function's body can become. */
function mutantsOf(line: string): string[] {
  const { mutations } = readMutations(textFile(`def f(a: "A", b) -> "B":\n    """Doc."""\n    ${line}\n`));
  return mutations.map(({ apply }) => apply().bytes.toString().split('\n')[2]?.trim() ?? '');
}

test.each([
  ['c = a is not b', ['c = a is b']],
  ['c = a not in b', ['c = a in b']],
  ['c = a < b <= a', ['c = a <= b <= a', 'c = a < b < a']],
  ['c = a and not b', ['c = a or not b', 'c = a and bool(b)']],
  ['c = a if b else a', ['c = a if (not (b)) else a']],
  [
    'c = 0xFF, 1_0.5, 2j, True',
    ['c = 256, 1_0.5, 2j, True', 'c = 0xFF, (10.5 * 2 + 1), 2j, True', 'c = 0xFF, 1_0.5, 2j, False'],
  ],
  ['c = rb"x" + a', ['c = rb"XXx" + a']],
  ['a.b = b', ['pass']],
  ['a += b', ['pass', 'a -= b']],
  ['return a', ['return None']],
  ['if a: b()', ['if (not (a)): b()', 'if a: pass']],
  ['raise ValueError("wording")', ['pass']],
  ['return None', []],
  ['c: "Literal[1]"', []],
  ['assert a > 1', []],
  ['if TYPE_CHECKING: b()', []],
])('%s', (line, expected) => {
  expect(mutantsOf(line)).toEqual(expected);
});

test('no mutant lies where its diff would have to quote bytes that are not UTF-8', () => {
  const bytes = Buffer.from('A = 1  # caf\xe9\n\n\n\nB = 2\n', 'latin1');
  expect(readMutations({ bytes, mode: 'file' }).mutations.map(({ line }) => line)).toEqual([5]);
});
