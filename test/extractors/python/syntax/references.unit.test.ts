import { expect, test } from 'vitest';
import { treeOf } from '../../../support/git-fixtures.js';
import { projectOf } from '../edit/project.js';

function usesOfTarget(code: string): string[] {
  const { edges } = projectOf(treeOf({ 'm.py': `${code}\nclass target: ...\n` }));
  return edges.filter(({ to }) => to === 'm.py::target').map(({ kind }) => kind);
}

test.each([
  ['def f(): return target()', 'calls'],
  ['def f(): return f"{target!r}"', 'calls'],
  ['def f():\n    global target\n    target = 1', 'calls'],
  ['def f():\n    from m import target as other', 'calls'],
  ['def f(): return [target for target in ()], target', 'calls'],
  ['def f():\n    @target\n    class Inner: ...', 'calls'],
  ['def f(a):\n    match a:\n        case target(): ...', 'calls'],
  ['f = lambda: target', 'calls'],
  ['if ready and __name__ == "__main__":\n    target()', 'calls'],
  ['def f(target=target): ...', 'loads'],
  ['@target\ndef f(): ...', 'loads'],
  ['def f(a: target): ...', 'loads'],
  ['from __future__ import annotations\ndef f(a: target): ...', 'annotates'],
  ['def f(a: "list[target]"): ...', 'annotates'],
  ['def f(a): return cast("target", a)', 'annotates'],
  ['type Alias[T] = list[target]', 'annotates'],
  ['type(target).a = 1', 'loads'],
  ['class A(target): ...', 'inherits'],
  ['other = target', 'aliases'],
])('%j %s the name', (code, kind) => {
  expect(usesOfTarget(code)).toContain(kind);
});

test.each([
  'def f(target): return target',
  'def f(*target: int): return target',
  'def f():\n    for a, target in (): print(target)',
  'def f():\n    with open() as target: print(target)',
  'def f():\n    try: ...\n    except OSError as target: print(target)',
  'def f(): return (target := 1), target',
  'def f(): return [target for target in ()]',
  'def f(a): return a.target, dict(target=1), "target"  # target',
])('%j does not use the name', (code) => {
  expect(usesOfTarget(code)).toEqual([]);
});
