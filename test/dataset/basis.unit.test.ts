import { expect, test } from 'vitest';
import { basisOf } from '../../dataset/files/basis.js';
import type { Removed } from '../../dataset/schema/task.js';
import { treeOf } from '../support/git-fixtures.js';
import { taskFiles } from '../support/stored-task.js';

const USUAL = {
  above: '',
  code: 'def area(side):\n    return side * side\n',
  imports: 'length',
  visible: '',
  hidden: 'def test_area():\n    assert area(2) == 4\n',
};

function basisWith(changes: Partial<typeof USUAL>): string {
  const { above, code, imports, visible, hidden } = { ...USUAL, ...changes };
  const first = above.split('\n').length;
  const area: Removed = {
    ...{ file: 'a.py', name: 'area', kind: 'function', interface: true, stub: false, reason: '' },
    lines: [[first, first + 1]],
  };
  const workspace = { 'a.py': above, 'test_a.py': `from a import ${imports}\n${visible}` };
  const withTests = { ...workspace, 'test_a.py': `from a import area, ${imports}\n${visible}${hidden}` };
  const solved = { ...withTests, 'a.py': above + code };
  return basisOf(
    { ...taskFiles('area').task, removed: [area] },
    { workspace: treeOf(workspace), withTests: treeOf(withTests), solved: treeOf(solved) },
  );
}

test('edits around a feature and its hidden tests leave the basis as it is', () => {
  const around = {
    above: 'def width():\n    return 2\n',
    imports: 'length, width',
    visible: 'def test_width():\n    assert width() == 2\n',
  };
  expect(basisWith(around)).toBe(basisWith({}));
});

test.each([
  { code: USUAL.code.replace('side * side', 'side ** 2') },
  { hidden: USUAL.hidden.replace('==', '>=') },
  { hidden: `${USUAL.hidden}    assert area(0) == 0\n` },
])('%j changes it', (changes) => {
  expect(basisWith(changes)).not.toBe(basisWith({}));
});
