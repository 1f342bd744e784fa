import { expect, test } from 'vitest';
import { applicationOf } from '../../../pipeline/entry-points/application.js';

function documentationOf(docstring: string, body: string): string[] {
  const source = `def load(shelf):\n    """${docstring.replaceAll('\n', '\n    ')}\n    """\n    ${body}\n`;
  const { codebase } = applicationOf({ 'shop/web.py': source }, {});
  return codebase.outline('shop/web.py::load').documentation.map(({ text }) => text);
}

test.for<[string, string[]]>([
  ['shelf.fill()', []],
  ['return shelf', ['Returns a shelf.']],
  ['yield shelf', ['Returns a shelf.']],
  ['raise NotImplementedError', ['Returns a shelf.']],
  ['pass', ['Returns a shelf.']],
])('a promised result beside the body `%s`', ([body, texts]) => {
  expect(documentationOf('Returns a shelf.', body)).toEqual(texts);
});

test("a query parameter's default is the one that the route uses", () => {
  const docstring = 'Waits.\n---\nparameters:\n  - { in: query, name: delay, default: 2 }';
  expect(documentationOf(docstring, 'return wait(request.args.get("delay", 0))')).toEqual([
    'Waits.',
    'It takes the query parameter `delay`: by default `0`.',
  ]);
});
