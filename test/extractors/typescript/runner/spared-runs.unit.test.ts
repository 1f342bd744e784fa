import { expect, test } from 'vitest';
import type { ObserveRequest } from '../../../../extractors/seam/observation.js';
import { worthWatching } from '../../../../extractors/typescript/observe/worth-watching.js';
import { isolatesFiles } from '../../../../extractors/typescript/runner/isolation.js';
import type { Suite } from '../../../../extractors/typescript/settings/schema.js';
import { treeOf } from '../../../support/git-fixtures.js';

test('only the tests that may meet an error are watched', () => {
  const tree = treeOf({
    'price.js': 'export function price(n) {\n  if (n < 0)\n    throw new Error();\n}\n',
    'price.test.js': `it('adds', () => price(1));
it('refuses', () => check(-1));
it('passes one on', () => expect(() => price()).toThrow());
`,
  });
  const tests = ['adds', 'refuses', 'passes one on'].map((title) => `price.test.js::${title}`);
  const request = {
    tests,
    reach: { 'price.js:2': [0, 1, 2], 'price.js:3': [1] },
  } as unknown as ObserveRequest;
  expect(worthWatching(tree, request, [])).toEqual(tests.slice(1));
});

test.each([
  ['jest', '', true],
  ['mocha', '', false],
  ['vitest', 'export default {};', true],
  ['vitest', 'export default { test: { isolate: false } };', false],
])('%s with the settings %j isolates its files: %s', (runner, settings, isolates) => {
  const suite = { runner, args: [] } as unknown as Suite;
  expect(isolatesFiles(suite, treeOf({ 'vitest.config.ts': settings }))).toBe(isolates);
});
