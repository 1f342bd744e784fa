import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { applyPatch } from '../../../tree/patch.js';
import { textFile } from '../../../tree/tree.js';
import { cli } from '../../support/cli.js';
import { type Carved, carve } from '../../support/extraction.js';
import { repositoryOf, shop } from '../../support/shop.js';

const BOXES = `def pack(items, size):
    """The sizes of the boxes that some items go into, each as full as it can be."""
    boxes = []
    while items > 0:
        taken = size if items >= size else items
        boxes.append(taken)
        items -= taken
    if len(boxes) > 2 and boxes[-1] == 1:
        boxes[-2] += 1
        boxes.pop()
    return boxes
`;

const CASES = { even: [6, 3], rest: [5, 3], single: [7, 3], pair: [4, 3], one: [1, 3], two: [8, 3] };
const EXPECTED = { even: [3, 3], rest: [3, 2], single: [3, 4], pair: [3, 1], one: [1], two: [3, 3, 2] };

async function carveBoxes(check: (call: string, expected: string) => string, ...flags: string[]) {
  const tests = Object.entries(CASES).map(([name, input]) => {
    const expected = JSON.stringify(EXPECTED[name as keyof typeof CASES]);
    return `def test_${name}():\n    assert ${check(`boxes.pack(${input})`, expected)}\n`;
  });
  const repo = await repositoryOf({
    ...shop,
    'shop/boxes.py': BOXES,
    'tests/test_boxes.py': ['from shop import boxes\n', ...tests].join('\n\n'),
  });
  return carve(repo, 'shop/boxes.py::pack', flags);
}

const byValue = (call: string, expected: string) => `${call} == ${expected}`;
const byType = (call: string) => `isinstance(${call}, list)`;

let strong: Carved;
let weak: Carved;

beforeAll(async () => {
  strong = await carveBoxes(byValue, '--mutants', '30');
  weak = await carveBoxes(byType, '--mutants', '30');
});

test('of two suites that run every line of one feature, only the weak one is flagged', () => {
  expect(strong.task.flags).not.toContain('weak-tests');
  expect(weak.task.flags).toContain('weak-tests');
  expect(weak.task.strength).toMatchObject({ mutants: strong.task.strength?.mutants, line_coverage: 1 });
});

test('a survivor of the strong suite is a mutant that changes nothing, and its diff applies', async () => {
  const [survivor, ...others] = strong.task.strength?.survivors ?? [];
  expect(others).toEqual([]);
  expect(survivor).toMatchObject({ file: 'shop/boxes.py', line: 5, kind: 'comparison' });

  const source = await readFile(join(strong.repo, 'shop/boxes.py'), 'utf8');
  const mutated = await applyPatch(
    new Map([['shop/boxes.py', textFile(source)]]),
    Buffer.from(survivor?.diff ?? ''),
  );
  expect(mutated.get('shop/boxes.py')?.bytes.toString()).toBe(source.replace('>= size', '> size'));
});

test('a mutant that hangs counts as caught', async () => {
  const log = await readFile(join(weak.dataset, 'tasks', weak.task.id, 'logs', 'strength.log'), 'utf8');
  expect(log).toMatch(/^hung .* comparison shop\/boxes.py:4$/m);
  expect(weak.task.strength?.killed).toBe(log.match(/^(hung|failed) /gm)?.length);
});

test('show prints the score, the survivors and the stratum', async () => {
  const { stdout } = await cli(['show', strong.task.id, '--dataset', strong.dataset]);
  expect(stdout).toMatch(/\d+ of \d+ mutants killed/);
  expect(stdout).toMatch(/\+ +taken = size if items > size/);
  expect(stdout).toContain('S4, with 0 edges');
});
