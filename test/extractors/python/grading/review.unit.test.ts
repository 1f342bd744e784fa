import { expect, test } from 'vitest';
import type { Task } from '../../../../dataset/schema/task.js';
import { shapeReader } from '../../../../extractors/python/grading/shape.js';
import { review } from '../../../../extractors/shared/grading/review.js';
import { submission } from './submission.js';

const REFERENCE = `
class Box:
    """A box."""

    size = 0

    def fill(self, item: str, *, times: int = 1) -> None:
        # As often as asked.
        for _ in range(times):
            if item and self.size < 9:
                self.size += 1
`;

function reviewOf(edits: Record<string, string>) {
  const removed = ['Box', 'Box.size', 'Box.fill'].map((name) => ({
    file: 'lib/box.py',
    name,
    interface: true,
  }));
  return review(
    submission({ removed } as Task, { before: {}, gold: { 'lib/box.py': REFERENCE }, edits }),
    shapeReader,
  );
}

test.each([
  ['nothing', '', ['Box']],
  ['an empty class', 'class Box: pass', ['Box.size', 'Box.fill']],
  ['an attribute set by a method', 'class Box:\n  def __init__(self): self.size = 0', ['Box.fill']],
  ['a property', 'class Box:\n  @property\n  def size(self): pass', ['Box.fill']],
  ['a base that may bring the members', 'from other import Base\nclass Box(Base): pass', []],
  ['a star import', 'from other import *', []],
])('with %s, the right names are missing', (_, text, names) => {
  expect(reviewOf({ 'lib/box.py': text }).interface.missing.map(({ name }) => name)).toEqual(names);
});

test('a name is followed to the module that defines it, and annotations do not count', () => {
  const moved = (parameters: string) => ({
    'lib/box.py': 'from ._crate import Crate as Box\n',
    'lib/_crate.py': `class Crate:\n  size = 0\n  def fill(${parameters}): pass\n`,
  });
  expect(reviewOf(moved('self, item, *, times=2')).interface).toEqual({ missing: [], different: [] });
  expect(reviewOf(moved('self, item, times')).interface.different).toEqual([
    {
      file: 'lib/box.py',
      name: 'Box.fill',
      expected: '(self, item, *, times=…)',
      found: '(self, item, times)',
    },
  ]);
});

test('size counts code and decisions, and is unknown for code that does not parse', () => {
  expect(reviewOf({ 'lib/box.py': 'def (:' })).toEqual({
    interface: { missing: [], different: [] },
    size: { prediction: null, reference: { files: 1, code_lines: 6, complexity: 4 } },
  });
});
