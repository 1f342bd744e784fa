import { expect, test } from 'vitest';
import type { Codebase, Definition, EdgeKind } from '../../../extractors/seam/codebase.js';
import { measureDifficulty } from '../../../pipeline/difficulty/difficulty.js';
import { buildGraph } from '../../../pipeline/graph/graph.js';
import { runOf } from '../../support/test-run.js';
import { conventions } from '../../support/toy/syntax.js';

/** Ids are `file::name`. A capital starts a class's name, and `new` in a name marks it as removed. */
function difficultyOf(edges: [from: string, to: string, kind?: EdgeKind][], level: 1 | 2 = 1) {
  const ids = edges
    .flatMap((edge) => edge.slice(0, 2) as string[])
    .flatMap((id) => [id.replace(/\..*/, ''), id]);
  const definitions = ids.map((id): [string, Partial<Definition>] => {
    const [file = '', name = ''] = id.split('::');
    const parent = name.includes('.') ? id.replace(/\..*/, '') : undefined;
    const kind = parent ? 'method' : /^[A-Z]/.test(name) ? 'class' : 'function';
    return [id, { id, file, name, kind, parent, lines: [], role: file === 'tests' ? 'test' : 'source' }];
  });
  const codebase = {
    conventions,
    definitions: new Map(definitions),
    edges: edges.map(([from, to, kind = 'calls']) => ({ from, to, kind })),
  };
  const { nodes } = buildGraph(codebase as unknown as Codebase, { traced: runOf({}), stable: [] });
  return measureDifficulty(new Set([...nodes.values()].filter(({ name }) => /new/i.test(name))), level);
}

const EDGES: Parameters<typeof difficultyOf>[0] = [
  ['a::New.one', 'a::New.two'],
  ['a::New.one', 'b::new_helper'],
  ['a::New.two', 'b::new_helper'],
  ['a::New.two', 'c::old'],
  ['b::old', 'b::new_helper'],
  ['c::Old.method', 'a::New.one', 'observed'],
  ['tests::test_it', 'a::New'],
];

test('classes and modules are the nodes, and what uses the new code gives the edges', () => {
  expect(difficultyOf(EDGES).graph).toEqual({
    nodes: [
      { id: 'a::New', written: true },
      { id: 'b', written: true },
      { id: 'b (rest)', written: false },
      { id: 'c::Old', written: false },
    ],
    edges: [
      ['a::New', 'b'],
      ['b (rest)', 'b'],
      ['c::Old', 'a::New'],
    ],
  });
});

test('at level 2 no code remains', () => {
  expect(difficultyOf(EDGES, 2).graph?.edges).toEqual([['a::New', 'b']]);
});

test('the strata begin at 2, 4 and 8 edges', () => {
  const withUsers = (length: number) =>
    difficultyOf(Array.from({ length }, (_, index) => [`user${index}::old`, 'a::new'])).stratum;
  expect([1, 2, 3, 4, 7, 8].map(withUsers)).toEqual(['S4', 'S3', 'S3', 'S2', 'S2', 'S1']);
});
