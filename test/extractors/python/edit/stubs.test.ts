import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { stub } from '../../../../extractors/python/edit/cut.js';
import { treeOf } from '../../../support/git-fixtures.js';
import { cutFiles, projectOf, sidesOf } from './project.js';

test.each([
  [
    'a function keeps its header and what that imports',
    `
 import functools
-import json
 from decimal import Decimal
 @functools.cache
 def stub(
     a: Decimal,
 ):
-    """Secret."""
-    return json.dumps(a)
-    # Secret.
+    raise NotImplementedError
 __all__ = ["stub"]
`,
  ],
  [
    'a function on one line stays on it',
    `
-def stub(): return 1
+def stub(): raise NotImplementedError
`,
  ],
  [
    'a class keeps only its bases',
    `
 import abc
-import json
 class stub(abc.ABC):
-    """Secret."""
-
-    def dump(self): return json
-
-    dump.secret = True
+    pass
`,
  ],
])('as a stub, %s', (_, listing) => {
  const { before, after } = sidesOf(listing);
  expect(cutFiles({ 'm.py': before }, [], ['m.py::stub'])).toEqual({ 'm.py': after });
});

test.each([
  ['raise', 'NotImplementedError NotImplementedError Docs. 3'],
  ['return-nothing', 'None None Docs. 3'],
] as const)('stubbed functions %s, and all else works', (behaviour, output) => {
  const tree = treeOf({
    'm.py': `
def short(): return 1
class A:
    def long(self):
        """Docs."""
        if self:
            return 2
def kept(): return 3
def outcome(call):
    try: return call()
    except Exception as error: return type(error).__name__
print(outcome(short), outcome(A().long), A.long.__doc__, kept())
`,
  });
  const edits = stub(projectOf(tree), tree, new Set(['m.py::short', 'm.py::A.long']), behaviour);
  expect(execaSync('python3', ['-'], { input: edits.get('m.py')?.bytes }).stdout).toBe(output);
});
