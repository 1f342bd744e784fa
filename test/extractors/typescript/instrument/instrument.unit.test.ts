// biome-ignore-all lint/suspicious/noTemplateCurlyInString: an id quotes a computed title
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { GLOBALS } from '../../../../extractors/typescript/instrument/globals.js';
import { instrument } from '../../../../extractors/typescript/instrument/instrument.js';
import { findTestCalls } from '../../../../extractors/typescript/instrument/test-calls.js';
import { parse } from '../../../../extractors/typescript/syntax/parse.js';
import { treeOf } from '../../../support/git-fixtures.js';

const AWKWARD = `#!/usr/bin/env node
'use strict'
const curry = a => b => ({ a, b })
function strict() { 'use strict'
  return this }
class Base { constructor() {} }
class Kid extends Base { constructor() { super()
  this.age = 1 } }
function pick(list) {
  outer: for (const each of list) if (each) continue outer
  else return () => each
  switch (list.length) { case 0: return () => 'é😀' }
}
result = [curry(1)(2).b, strict(), new Kid().age, pick([1, 0])(), pick([])()]`;

test.each([{ trace: true }, { watch: { 'a.js': [[1, 99]] as [number, number][] } }])(
  'probes move no line and change no result, with or without their functions: %j',
  (request) => {
    const { files, probes } = instrument(treeOf({ 'a.js': AWKWARD }), request);
    const code = String(files.get('a.js')?.bytes);
    expect(code.split('\n')[13]).toContain('result = [');

    const ran = new Set<number>();
    for (const realm of [{ result: [] }, { result: [], [GLOBALS.ran]: (probe: number) => ran.add(probe) }]) {
      runInNewContext(code, realm);
      expect([...realm.result]).toEqual([2, undefined, 1, 0, 'é😀']);
    }
    expect(ran.size).toBe(probes.length);
    expect(probes.length).toBeGreaterThan(7);
  },
);

test('TypeScript stays valid, and a file of types stays as it is', () => {
  const tree = treeOf({
    'a.ts':
      '@sealed export class A { constructor(private b: number) {} }\nexport const id = <T>(x: T): T => x;',
    'types.ts': "import type { A } from './a.js';\nexport type B = A;",
  });
  const { files } = instrument(tree, { trace: true });
  expect([...files.keys()]).toEqual(['a.ts']);
  expect(parse('a.ts', String(files.get('a.ts')?.bytes), { strict: true }).status).toBe('parsed');
});

test('a test is found through groups, loops and callbacks, but not in a hook, a helper or another test', () => {
  const text = `vi.mock('./a.js');
function check(n) { it('inside', () => {}); }
describe.each(sizes)('size %i', (size) => {
  beforeEach(() => { reset(); });
  cases.forEach((each) => it(\`reads \${each}\`, () => { test('sub', () => {}); }));
  if (slow) it('waits', () => {}).timeout(9);
  check(3);
});
onLinux('paths', () => { test.skipIf(old)('a::b [c]', () => {}); });`;
  const parsed = parse('a.js', text);
  const calls = parsed.status === 'parsed' ? findTestCalls('a.js', text, parsed.program) : [];
  expect(calls.map(({ kind, id }) => `${kind} ${id}`)).toEqual([
    'group a.js::size %i',
    'test a.js::size %i::reads ${each}',
    'test a.js::size %i::waits',
    'test a.js::size %i::check(3)',
    'group a.js::paths',
    'test a.js::paths::a:b (c)',
  ]);
});
