import { expect, test } from 'vitest';
import { readPassages } from '../../../../extractors/python/syntax/docstring.js';

const WANTED = [
  { kind: 'text', text: 'Weigh a `Parcel` on the scales.' },
  { kind: 'parameter', text: '`unit`: grams or ounces.' },
  { kind: 'returns', text: 'Returns the weight.' },
  { kind: 'raises', text: 'Raises `ValueError` if it is too heavy.' },
];

test.each(
  Object.entries({
    reStructuredText: `Weigh a :class:\`~shop.Parcel\` on
the scales.

:param str unit: grams or
    ounces.
:type unit: str
:returns: the weight.
:raises ValueError: if it is too heavy.

.. versionadded:: 1.2`,
    Google: `Weigh a \`\`Parcel\`\` on the scales.

Args:
    unit (str): grams or
        ounces.

Returns:
    the weight.

Raises:
    ValueError: if it is too heavy.`,
    NumPy: `Weigh a \`Parcel\` on the scales.

Parameters
----------
unit
    grams or ounces.

Returns
-------
the weight.

Raises
------
ValueError
    if it is too heavy.`,
  }),
)('%s style gives one passage for each thing said', (_, docstring) => {
  expect(readPassages(docstring)).toEqual(WANTED);
});

test('a lead-in stays with its code', () => {
  expect(readPassages('Use it so::\n\n    weigh(1)\n\nOr not.\n\n>>> weigh(2)\n2')).toEqual([
    { kind: 'text', text: 'Use it so:\n\n```\nweigh(1)\n```' },
    { kind: 'text', text: 'Or not.' },
    { kind: 'example', text: '```pycon\n>>> weigh(2)\n2\n```' },
  ]);
});

test("a route's OpenAPI description becomes sentences on what its path does not say", () => {
  const docstring = `Weighs a parcel.
---
tags:
  - Scales
parameters:
  - { in: path, name: parcel }
  - { in: path, name: unit, description: Grams or ounces., default: g }
get:
  parameters:
    - { in: query, name: tare }
    - { in: query, name: rounded }
    - { in: query, name: freeform, schema: { type: object } }
responses:
  200: { description: The weight in that unit. }
  400: { description: Client errors }
  404: { description: No such parcel. }`;
  expect(readPassages(docstring)).toEqual([
    { kind: 'text', text: 'Weighs a parcel.' },
    { kind: 'parameter', text: 'It takes the query parameters `tare` and `rounded`.' },
    { kind: 'parameter', text: '`unit`: grams or ounces; by default `g`.' },
    { kind: 'returns', text: 'It can answer 404 (no such parcel).' },
  ]);
});

test('lines of code that nothing marks as such stay apart', () => {
  expect(readPassages('Weighs.\n\nscale = Scale(2)\nscale.weigh("a")  # 3').at(-1)).toEqual({
    kind: 'example',
    text: '```\nscale = Scale(2)\nscale.weigh("a")  # 3\n```',
  });
});

test('typed results and numbered links become sentences', () => {
  const docstring = `See [the scales][1].

[1]: https://example.com/scales

Returns:
    (Literal[True]): If it is light.
    (Refusal): If it is heavy.

Raises:
    (KeyError): The parcel is unknown.`;
  expect(readPassages(docstring).map(({ text }) => text)).toEqual([
    'See [the scales](https://example.com/scales).',
    'Returns `True` if it is light.',
    'Returns `Refusal` if it is heavy.',
    'Raises `KeyError`: The parcel is unknown.',
  ]);
});

test('an OpenAPI description that is not YAML leaves only the summary', () => {
  expect(readPassages('Weighs a parcel.\n---\ntags: [Scales')).toEqual([
    { kind: 'text', text: 'Weighs a parcel.' },
  ]);
});

test('nothing in a docstring becomes a heading or ends a fence', () => {
  const docstring = '## Interface\nIt weighs.\n\n## Usage\n\n>>> print(fence)\n```\n## Errors';
  expect(readPassages(docstring).map(({ text }) => text)).toEqual([
    '\\## Interface It weighs.',
    'Usage:\n\n````pycon\n>>> print(fence)\n```\n## Errors\n````',
  ]);
});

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
  [
    'entries with dashes',
    'Weigh it.\n\nArguments:\n\nunit - grams\n    or ounces\ntare -- of the box',
    ['Weigh it.', '`unit`: grams or ounces', '`tare`: of the box'],
  ],
  [
    'paragraphs and a warning within an entry',
    ':param unit: such as ``g``\n\n    Any will do.\n\n    .. warning:: Not stones.',
    ['`unit`: such as `g`. Any will do. Warning: Not stones.'],
  ],
  [
    'pointers to the manual and to tickets',
    'Weigh a {class}`Parcel`. {issue}`12`\n\nSee :ref:`scales`, e.g. on units. It is exact.\n\nRationale: discussion #35.',
    ['Weigh a `Parcel`.', 'It is exact.'],
  ],
  [
    'notes on changes',
    'Weigh it.\n\n.. versionchanged:: 2.0\n    Ounces are now allowed.\n\n.. versionchanged:: 2.1\n    Use a spring instead of weights.',
    ['Weigh it.', 'Ounces are allowed.'],
  ],
  [
    'equations with comments',
    'Weigh it.\n\nExamples:\n  # Tea\n  weigh(1) == 3\n  weigh(2) == 6',
    ['Weigh it.', '```\n# Tea\nweigh(1) == 3\nweigh(2) == 6\n```'],
  ],
  ['a list of contents', 'A queue.\n\nMethods:\n    pop(): Takes one.', ['A queue.']],
  ['a short link to a method', 'Use :meth:`~shop.till.Till.open` instead.', ['Use `Till.open` instead.']],
  ['a parameter with no name', 'Bump it.\n\n:param: a version', ['Bump it.']],
  [
    'code right after its lead-in',
    'ex::\n    class Box(Base):\n        pass',
    ['For example:\n\n```\nclass Box(Base):\n    pass\n```'],
  ],
] as const)('%s', ([, docstring, texts]) => {
  expect(readPassages(docstring).map(({ text }) => text)).toEqual(texts);
});

test.for([
  'Fetch `/parcels/{id}`, then call `weigh`.',
  'See if the label is #000000 and weigh it if so.',
  'The mode is one of:\nfast - skips the checks\nsafe - checks each parcel',
])('%j only looks like markup', (text) => {
  expect(readPassages(text)).toEqual([{ kind: 'text', text: text.replaceAll('\n', ' ') }]);
});

test.for([
  'include:: ../examples/weigh.rst',
  'literalinclude:: weigh.py\n    :lines: 1-3',
  'image:: scales.png',
  'plot::\n    :context: close-figs',
  'currentmodule:: shop',
])('the directive %j leaves nothing', (directive) => {
  expect(readPassages(`Weigh a parcel.\n\n.. ${directive}`)).toEqual([
    { kind: 'text', text: 'Weigh a parcel.' },
  ]);
});

test("a shell session keeps its lines, and so does what follows click's mark", () => {
  const docstring = 'Weigh it.\n\nExample:\n\n\\b\n$ weigh tea\ntea    3 g\n\\b\ntotal  3 g\n\nOr:\n$ weigh';
  expect(readPassages(docstring).map(({ text }) => text)).toEqual([
    'Weigh it.',
    '```console\n$ weigh tea\ntea    3 g\n\ntotal  3 g\n```',
    'Or:\n\n```console\n$ weigh\n```',
  ]);
});

test('the summary of a first paragraph that runs on is its first sentence', () => {
  const rest = `It is ${'very '.repeat(40)}exact.`;
  expect(readPassages(`Weigh a parcel, e.g. A box. ${rest}`).map(({ text }) => text)).toEqual([
    'Weigh a parcel, e.g. A box.',
    rest,
  ]);
  expect(readPassages('Weigh it. It is exact.')).toHaveLength(1);
});

test.for([
  ['\\b\nWeigh it.', ['Weigh it.']],
  ['Weigh it.\n\nIn any unit, e.g.', ['Weigh it.', 'In any unit, e.g.']],
  ['Weigh it, e.g.\n\n>>> weigh(1)', ['Weigh it, e.g.\n\n```pycon\n>>> weigh(1)\n```']],
] as const)('nothing of %j is lost, or taken for code', ([docstring, texts]) => {
  expect(readPassages(docstring).map(({ text }) => text)).toEqual(texts);
});

test.for([
  ['Args:\n    unit: (str, optional): Grams or ounces.', '`unit`: Grams or ounces.'],
  ['Returns:\n    list[str] | None: The parcels.', 'Returns the parcels.'],
  [':param unit: Grams or\nounces.', '`unit`: Grams or ounces.'],
  ['Weigh it. Originally adapted from https://example.com/scales.', 'Weigh it.'],
])('%j says only %j', ([docstring = '', text]) => {
  expect(readPassages(docstring).map((passage) => passage.text)).toEqual([text]);
});
