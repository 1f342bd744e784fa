import { expect, test } from 'vitest';
import { cutFiles, sidesOf } from './project.js';

function expectCut(_: string, names: string, listing: string) {
  const { before, after } = sidesOf(listing);
  const ids = names.split(' ').map((name) => `m.py::${name}`);
  expect(cutFiles({ 'm.py': before }, ids)).toEqual({ 'm.py': after });
}

test.each([
  [
    'between functions',
    'b',
    `
 def a(): ...


-def b(): ...
-
-
 def c(): ...
`,
  ],
  [
    'at both ends of a file',
    'a c',
    `
-def a(): ...
-
-
 def b(): ...
-
-
-def c(): ...
`,
  ],
  [
    'between values, where a function was',
    'f',
    `
 A = 1

-
-def f(): ...
-
-
 B = 2
`,
  ],
  [
    'between groups that become neighbours',
    'B C',
    `
 A = 1
-B = 2

-C = 3
 D = 4
`,
  ],
  [
    'in a class',
    'A.first A.last',
    `
 class A:
-    def first(self): ...
-
     def middle(self): ...
-
-    def last(self): ...


 B = 1
`,
  ],
  [
    'in an emptied class',
    'A.only',
    `
 class A:  # stays
-    def only(self): ...
+    pass
`,
  ],
  [
    'at the start of a branch',
    'A',
    `
 if __debug__:
-    A = 1

     def f(): ...
`,
  ],
])('blank lines %s', expectCut);

test.each([
  [
    'on top of a function, and under its body',
    'f',
    `
 A = 1
-
-
-# About f.
-@decorated
-def f():
-    pass
-    # Later.
`,
  ],
  [
    'of a value, with its docstring',
    'B',
    `
 A = 1
-#: About B.
-B = 2  # two
-"""More."""
`,
  ],
  [
    'over a group stay while some of it does',
    'A',
    `
 X = 0

 # Limits
-A = 1
 B = 2
`,
  ],
  [
    'that head an emptied section',
    'a',
    `
 X = 0


-# ---- Parsing ----
-
-
-def a(): ...
-
-
 # ---- Printing ----


 def b(): ...
`,
  ],
  [
    'that head a section stay while some of it does',
    'a',
    `
 X = 0

 # ---- Parsing ----


-def a(): ...
-
-
 def b(): ...
`,
  ],
  [
    'that name a removed neighbour',
    'last',
    `
 def first(): ...


-def last(): ...
-
-
-# There is no async last.
-
-
 def other(): ...
`,
  ],
  [
    'for tools and lawyers stay',
    'A B',
    `
 # Copyright Someone
-A = 1

 # fmt: off
-B = 2

 C = 3
`,
  ],
])('comments %s', expectCut);

test('overloads and a property go with all their pieces', () => {
  expectCut(
    '',
    'f A.x',
    `
-from typing import overload
-
-
-@overload
-def f(a: int): ...
-def f(a): ...
-
-
 class A:
     y = 1
-
-    @property
-    def x(self): ...
-
-    @x.setter
-    def x(self, value): ...
`,
  );
});

test.each([
  [
    'a heading whose section runs on into other code',
    'digest_hash',
    `
 first = 1
 
-# Digest helpers
-
-def digest_hash(): ...
-
 def secure_cookie(): ...
`,
  ],
  [
    'numbered headings',
    'b',
    `
 first = 1
 
 # Part 1: Sales
 
 def a(): ...
 
-# Part 2: Refunds
-
-def b(): ...
-
-# Part 3: Stock
+# Part 2: Stock
 
 def c(): ...
`,
  ],
  [
    'an import whose name a nested class only sets',
    'b',
    `
-from lib import fields
 def a():
     class Meta:
         fields = ()
-def b(): return fields
`,
  ],
  [
    'a heading that still has its subject',
    'digest_hash',
    `
 first = 1
 
 # Digest helpers
 
-def digest_hash(): ...
-
 def check_digest(): ...
`,
  ],
  [
    "a linter's rule that was switched off for it",
    'b',
    `
 def a():
     return 1
-
-# pylint: disable=unused-argument
-def b(): ...
-
-# pylint: enable=unused-argument
`,
  ],
])('%s', expectCut);

test.each([
  ['a list on one line', 'a c', '__all__ = ["a", "b", "c"]', '__all__ = ["b"]'],
  ['a tuple', 'a c', '__all__ = ("a", "b", "c")', '__all__ = ("b",)'],
  ['a bare tuple', 'a b', '__all__ = "a", "b", "c"', '__all__ = "c",'],
  ['a filled paragraph', 'b', '__all__ = ["a", "b",\n           "c"]', '__all__ = ["a",\n           "c"]'],
  ['an emptied bare tuple', 'a', '__all__ = "a",', '__all__ = ()'],
  ['a sum', 'a', '__all__ = ["a", "b"] + more', '__all__ = ["b"] + more'],
  ['an emptied list', 'a', '__all__ = [\n    # Main\n    "a",\n]', '__all__ = []'],
  ['additions', 'b c', '__all__ = ["a"]\n__all__ += ["b"]\n__all__.append("c")', '__all__ = ["a"]'],
  [
    'a list with headings',
    'a b',
    '__all__ = [\n    # One\n    "a",  # why\n\n    # Two\n    "b",\n    "c",\n]',
    '__all__ = [\n    # Two\n    "c",\n]',
  ],
  [
    'a list with headings and no gaps',
    'b',
    '__all__ = [\n    # One\n    "a",\n    # Two\n    "b",\n    # Three\n    "c",\n]',
    '__all__ = [\n    # One\n    "a",\n    # Three\n    "c",\n]',
  ],
])('__all__ as %s', (_, names, before, after) => {
  const removed = names.split(' ');
  const values = (list: string[]) => list.map((name) => `${name} = 1\n`).join('');
  const edits = cutFiles(
    { 'm.py': `${values(['a', 'b', 'c'])}${before}\n` },
    removed.map((name) => `m.py::${name}`),
  );
  const kept = ['a', 'b', 'c'].filter((name) => !removed.includes(name));
  expect(edits).toEqual({ 'm.py': `${values(kept)}${after}\n` });
});
