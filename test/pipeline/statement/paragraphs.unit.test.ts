import { expect, test } from 'vitest';
import { readParagraphs, sentencesOf } from '../../../pipeline/statement/evidence/paragraphs.js';

const outline = (page: string) =>
  readParagraphs(page).map(({ headings, term, text }) =>
    [...headings.map((heading) => heading.text), term ? `${term} = ${text}` : text].join(' > '),
  );

const MARKDOWN = `# Till

## \`sell(item)\`
Sells an [item](https://example.org/item),
at once.

\`\`\`js
# not a heading

sell('tea')
\`\`\`

<a name="options"></a>
### Options

- \`maxTries\` (default: 3): How often to ask.
- **quiet** - Prints nothing.
- Any other key is ignored.

| Name | Type | Meaning |
| \`--cash\` | bool | Takes coins too. |

## Refunds

Come later.
`;

test('Markdown gives prose under its headings, and the entries of lists and tables', () => {
  expect(outline(MARKDOWN)).toEqual([
    'Till > `sell(item)` > Sells an item, at once.',
    'Till > `sell(item)` > Options > maxTries = How often to ask.',
    'Till > `sell(item)` > Options > quiet = Prints nothing.',
    'Till > `sell(item)` > Options > Any other key is ignored.',
    'Till > `sell(item)` > Options > Name | Type | Meaning',
    'Till > `sell(item)` > Options > cash = Takes coins too.',
    'Till > Refunds > Come later.',
  ]);
});

test('line ends, trailing spaces and a byte-order mark change nothing', () => {
  expect(outline(`\uFEFF${MARKDOWN.replaceAll('\n', '  \r\n')}`)).toEqual(outline(MARKDOWN));
});

test('reStructuredText gives the same, without its literal blocks and directives', () => {
  const page = `====
Till
====

Selling
-------

Call :func:\`~shop.sell\` so::

    sell("tea")

    sell("jam")

.. code-block:: python

   sell("egg")

\`\`max_tries\`\` (default: 3)
  How often to ask.

.. function:: refund(cents)

   Gives money back.

That is all.
`;
  expect(outline(page)).toEqual([
    'Till > Selling > Call `sell` so:',
    'Till > Selling > max_tries = How often to ask.',
    'Till > Selling > `refund(cents)` > Gives money back.',
    'Till > Selling > That is all.',
  ]);
});

test.each([
  [
    'a fence in an item',
    '- ```js\n  a\n  ```\n\n# B\n\nText.\n\n- x\n  ```\n  b\n  ```',
    ['B > Text.', 'B > x'],
  ],
  ['a longer closing fence', '```\na\n````\n# B\nText.', ['B > Text.']],
  ['a comment', '<!--\n\nOld.\n\n-->\nText.', ['Text.']],
  ['an underline of tildes', 'Till\n~~~~\n\nText.\n\nShop\n~~~~\n\nMore.', ['Till > Text.', 'Shop > More.']],
  ['a type in a cell', '| `a` | `string \\| number \\| null` | Its size. |', ['a = Its size.']],
  [
    'a nested directive',
    '.. class:: A\n\n   .. method:: b\n\n      Of b.\n\n   Of A.',
    ['`A` > `b` > Of b.', '`A` > Of A.'],
  ],
])('it is not misled by %s', (_, page, paragraphs) => {
  expect(outline(page)).toEqual(paragraphs);
});

test('an abbreviation ends no sentence', () => {
  expect(sentencesOf('It sells, e.g. `tea`. Then it stops.')).toEqual([
    'It sells, e.g. `tea`.',
    'Then it stops.',
  ]);
});
