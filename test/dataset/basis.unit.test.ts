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
  below: '',
  page: '<p>{{ area }}</p>\n',
  route: 'route("area/", area)\n',
  routes: 'route("length/", length)\n',
  hidden: 'def test_area():\n    assert area(2) == 4\n',
};

function basisWith(changes: Partial<typeof USUAL>): string {
  const { above, code, imports, visible, hidden, below, page, route, routes } = { ...USUAL, ...changes };
  const first = above.split('\n').length;
  const area: Removed = {
    ...{ file: 'a.py', name: 'area', kind: 'function', interface: true, stub: false, reason: '' },
    lines: [[first, first + 1]],
  };
  const workspace = {
    'a.py': above,
    'urls.py': routes,
    'test_a.py': `from a import ${imports}\n${visible}${below}`,
  };
  const withTests = {
    ...workspace,
    'test_a.py': `from a import area, ${imports}\n${visible}${hidden}${below}`,
  };
  const solved = { ...withTests, 'a.py': above + code, 'area.html': page, 'urls.py': routes + route };
  return basisOf(
    { ...taskFiles('area').task, removed: [area] },
    { workspace: treeOf(workspace), withTests: treeOf(withTests), solved: treeOf(solved) },
  );
}

test('edits around a feature and its hidden tests leave the basis as it is', () => {
  const around = {
    above: 'def width():\n    return 2\n',
    imports: 'length, width',
    routes: 'route("width/", width)\n',
    visible: 'def test_width():\n    assert width() == 2\n',
  };
  expect(basisWith(around)).toBe(basisWith({}));
});

test.each([
  { code: USUAL.code.replace('side * side', 'side ** 2') },
  { hidden: USUAL.hidden.replace('==', '>=') },
  { hidden: `${USUAL.hidden}    assert area(0) == 0\n` },
  { page: '<h1>{{ area }}</h1>\n' },
  { route: USUAL.route.replace('area/', 'size/') },
])('%j changes it', (changes) => {
  expect(basisWith(changes)).not.toBe(basisWith({}));
});

test('so do neighbours that have some of the same lines', () => {
  const testOf = (name: string) =>
    `\n\n@slow\ndef test_${name}():\n    s = make()\n\n    assert s.${name}\n    s.close()\n`;
  const hidden = testOf('area');
  expect(basisWith({ hidden, visible: testOf('width') })).toBe(basisWith({ hidden }));
  expect(basisWith({ hidden, below: testOf('width') })).toBe(basisWith({ hidden }));
});

test.each([
  ['assert x == [1, 2]', 'assert x == [2, 1]'],
  ['assert x == (1, 2), 3', 'assert x == 1, (2, 3)'],
  ['assert x == "a b"', 'assert x == "a  b"'],
  ['push()\n    pop()', 'pop()\n    push()'],
  ['with lock:\n        a()\n        b()', 'with lock:\n        a()\n    b()'],
])('%j and %j are different tests', (...bodies) => {
  const [one, other] = bodies.map((body) => basisWith({ hidden: `def test_area():\n    ${body}\n` }));
  expect(one).not.toBe(other);
});
