import { describe, expect, test } from 'vitest';
import { codebaseOf } from '../../extractors/python/codebase.js';
import { carve, withSample } from '../../pipeline/cut/carve.js';
import { buildGraph } from '../../pipeline/graph/graph.js';
import { findSubjects } from '../../pipeline/graph/subjects.js';
import { shapeCandidate } from '../../pipeline/select/candidate.js';
import { findRequested, requestedAnchor } from '../../pipeline/select/requested.js';
import type { Tree } from '../../tree/tree.js';
import { projectOf } from '../extractors/python/edit/project.js';
import { treeOf } from '../support/git-fixtures.js';
import { PASS, runOf } from '../support/test-run.js';

const TESTS = `from tally import bars


def test_title(snapshot):
    assert bars.title(read("fruit.txt"), read("both.txt")) == snapshot


def test_draw(snapshot):
    assert bars.draw(read("data/counts.csv"), read("both.txt"), read("cases/first.txt")) == snapshot


def test_draw_wide(snapshot):
    assert bars.draw(read("wide"), read("plum.txt"), read("listed.txt")) == snapshot


class TestBars:
    def test_empty(self, snapshot):
        assert bars.draw([]) == snapshot


class TestTitles:
    def test_empty(self, snapshot):
        assert bars.title("") == snapshot
`;
const CODE = {
  'tally/__init__.py': '',
  'tally/bars.py': 'def draw(counts):\n    return "*"\n\n\ndef title(text):\n    return text\n',
  'tests/test_bars.py': TESTS,
  'tests/test_chart.py': 'from tally import bars\n\n\ndef test_chart():\n    assert bars.draw([])\n',
  'tests/test_other.py':
    'def test_draw():\n    assert list(Path("cases").glob("*"))\n\n\ndef test_fruit(name):\n    read(name + ".txt")\n',
};
const CASES = [
  ...['test_title', 'test_draw', 'test_draw_wide[a.b]', 'TestBars::test_empty', 'TestTitles::test_empty'].map(
    (name) => `tests/test_bars.py::${name}`,
  ),
  'tests/test_chart.py::test_chart',
  'tests/test_other.py::test_draw',
  'tests/test_other.py::test_fruit[plum]',
];
const AMBR = 'tests/__snapshots__/test_bars.ambr';

/** Cuts out `draw` with its tests. */
function carveWith(data: Record<string, string>) {
  const source = treeOf({ ...CODE, ...data });
  const codebase = codebaseOf(projectOf(new Map([...source].filter(([path]) => path in CODE))), source, []);
  const traced = runOf(Object.fromEntries(CASES.map((id) => [id, PASS])));
  const graph = buildGraph(codebase, { traced, stable: CASES });
  const anchor = requestedAnchor(graph, findRequested('tally/bars.py::draw', source));
  const candidate = shapeCandidate(graph, findSubjects(graph, new Map(), source), anchor);
  const { hiding } = candidate;
  if (hiding.status === 'refused') throw new Error(hiding.detail);
  const trees = carve(graph, source, candidate, hiding);
  return {
    ...trees,
    sampled: withSample(graph, trees, { hiding, sample: ['tests/test_bars.py::test_draw'] }),
  };
}

const read = (tree: Tree, path: string): string | undefined => tree.get(path)?.bytes.toString();

describe.each([
  ['LF', '\n'],
  ['CRLF', '\r\n'],
])('a shared snapshot file with %s', (_, end) => {
  const entries = (...names: string[]): string =>
    `# serializer version: 1\n${names.map((name) => `# name: ${name}\n  'é'\n  # name: test_draw\n# ---\n`).join('')}`.replaceAll(
      '\n',
      end,
    );
  const whole = entries(
    ...['TestBars.test_empty', 'TestTitles.test_empty', 'test_draw', 'test_draw.1'],
    ...['test_draw_wide[a.b]', 'test_draw_wide[a.b][named]', 'test_title'],
  );

  test("loses the hidden tests' entries, which come back with them", () => {
    const { workspace, withTests, sampled } = carveWith({ [AMBR]: whole });
    expect(read(workspace, AMBR)).toBe(entries('TestTitles.test_empty', 'test_title'));
    expect(read(sampled, AMBR)).toBe(
      entries('TestTitles.test_empty', 'test_draw', 'test_draw.1', 'test_title'),
    );
    expect(read(withTests, AMBR)).toBe(whole);
  });

  test('goes when no entry is left', () => {
    const { workspace, sampled } = carveWith({ [AMBR]: entries('test_draw') });
    expect(workspace.has(AMBR)).toBe(false);
    expect(read(sampled, AMBR)).toBe(entries('test_draw'));
  });
});

describe('files', () => {
  const ofSample = [
    'tests/__snapshots__/test_bars/test_draw.1.json',
    'tests/data/counts.csv',
    'tests/snapshots/test_bars/test_draw/out.txt',
  ];
  const ofOtherHidden = [
    'tests/__snapshots__/test_bars/test_draw_wide[a.b].raw',
    'tests/__snapshots__/test_chart.ambr',
    'tests/baseline/test_chart.png',
    'tests/cassettes/test_bars/TestBars.test_empty.yaml',
    'tests/test_bars/test_draw_wide_a_b_.yml',
    'tests/test_chart/input.bin',
    'tests/wide/a/b.txt',
    'tests/wide/fruit',
  ];
  const staying = {
    "a visible test's snapshot": 'tests/__snapshots__/test_bars/test_title.json',
    'that of a test with the same name in another module': 'tests/__snapshots__/test_other/test_draw.json',
    'that of a test with the same name in another class':
      'tests/cassettes/test_bars/TestTitles.test_empty.yaml',
    'one that either of two tests may own': 'tests/baseline/test_draw.png',
    'one that a visible test names too': 'tests/data/both.txt',
    'one whose name a visible test puts together': 'tests/data/plum.txt',
    'one in a folder that a visible test lists': 'tests/cases/first.txt',
    'one that a file which stays names': 'tests/data/listed.txt',
    'one that nothing names': 'tests/data/index.txt',
  };
  const carved = () =>
    carveWith(
      Object.fromEntries(
        [...ofSample, ...ofOtherHidden, ...Object.values(staying)].map((path) => [
          path,
          path.endsWith('index.txt') ? 'listed.txt' : 'data',
        ]),
      ),
    );
  const dataMissingFrom = (tree: Tree, solved: Tree): string[] =>
    [...solved.keys()].filter((path) => !tree.has(path) && !(path in CODE)).sort();

  test('that only hidden tests use go with them, and no others', () => {
    const { workspace, withTests, solved } = carved();
    expect(dataMissingFrom(workspace, solved)).toEqual([...ofSample, ...ofOtherHidden].sort());
    expect(dataMissingFrom(withTests, solved)).toEqual([]);
  });

  test.each([
    ['has a namesake', { 'examples/counts.csv': '' }, false],
    ['has none', {}, true],
  ])('that an example names, which %s', (_, more, stays) => {
    const data = { 'tests/counts.csv': '', 'examples/draw.sh': 'draw counts.csv', ...more };
    expect(carveWith(data).workspace.has('tests/counts.csv')).toBe(stays);
  });

  test('come with a sample only if its tests use them', () => {
    const { sampled, solved } = carved();
    expect(dataMissingFrom(sampled, solved)).toEqual(ofOtherHidden);
  });
});
