import { expect, test } from 'vitest';
import { readPassages } from '../../../../extractors/python/syntax/docstring.js';

test.for([
  [
    'a title with a colon and an underline',
    'Args:\n----\n    id: The id.\n    on: Whether it is on.',
    ['`id`: The id.', '`on`: Whether it is on.'],
  ],
  [
    'an entry that wraps without indenting',
    'Args:\n    index (int): Defaults to\n    -1.\n    key: A key.',
    ['`index`: Defaults to -1.', '`key`: A key.'],
  ],
  [
    'NumPy entries',
    'Parameters\n----------\nx : int\n    A number.\ny\n    Another.',
    ['`x`: A number.', '`y`: Another.'],
  ],
  ['a list of contents', 'A queue.\n\nMethods:\n    pop(): Takes one.', ['A queue.']],
] as const)('%s', ([, docstring, texts]) => {
  expect(readPassages(docstring).map(({ text }) => text)).toEqual(texts);
});
