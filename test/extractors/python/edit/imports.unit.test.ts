import { expect, test } from 'vitest';
import { cutFiles, sidesOf } from './project.js';

test.each([
  [
    'that only the removed code used go',
    `
-import json
 import os
-from typing import Any, Final, List
+from typing import Final
 from re import (
     compile,
-    escape,  # for f
 )
 kept: Final = os, compile
-def f(a: "List[Any]"): return json, os, escape
`,
  ],
  [
    'that were never used, or are offered to others, stay',
    `
 import readline
 from re import escape as escape
 from re import compile
 __all__ = ["compile"]
 kept = 1
-def f(): return escape, compile
`,
  ],
  [
    'go though a local name or the main guard spells them',
    `
-import json
-import sys
 def kept(json): return json.x
-def f(): return json, sys
 if __name__ == "__main__":
     import sys
     sys.exit()
`,
  ],
  [
    'take an emptied TYPE_CHECKING with them',
    `
-from typing import TYPE_CHECKING
-
-if TYPE_CHECKING:
-    from decimal import Decimal
-
 kept = 1
-def f(a: "Decimal"): ...
`,
  ],
  [
    'take their fallbacks with them',
    `
-try:
-    import yaml
-except ImportError:
-    yaml = None
 kept = 1
-def f(): return yaml
`,
  ],
  [
    'stay where they decide a flag',
    `
 try:
     import yaml
     HAS_YAML = True
 except ImportError:
     HAS_YAML = False
-def f(): return yaml
`,
  ],
])('imports %s', (_, listing) => {
  const { before, after } = sidesOf(listing);
  expect(cutFiles({ 'm.py': before }, ['m.py::f'])).toEqual({ 'm.py': after });
});

const FEATURE = { 'p/feature.py': '"""Docs."""\nimport os\ndef f(): return os\n' };

test('an emptied module goes, with every re-export of it', () => {
  const files = {
    ...FEATURE,
    'p/__init__.py': 'from . import feature\nfrom .api import *\n__all__ = ["f", "feature", "g"]\n',
    'p/api.py': 'from .feature import f as f\ndef g(): ...\n',
    'tests/test_a.py': 'from p import f, g\ndef test_f(): f()\ndef test_g(): g()\n',
  };
  expect(cutFiles(files, ['p/feature.py::f', 'tests/test_a.py::test_f'])).toEqual({
    'p/feature.py': null,
    'p/__init__.py': 'from .api import *\n__all__ = ["g"]\n',
    'p/api.py': 'def g(): ...\n',
    'tests/test_a.py': 'from p import g\ndef test_g(): g()\n',
  });
});

test('an emptied module stays for a caller that imports it', () => {
  const files = { ...FEATURE, 'p/user.py': 'from . import feature\ndef g(): feature.f()\n' };
  expect(cutFiles(files, ['p/feature.py::f'])).toEqual({ 'p/feature.py': '"""Docs."""\n' });
});

test('a caller with a fallback keeps its attempt', () => {
  const user = 'try:\n    from .feature import f\nexcept ImportError:\n    f = None\ndef g(): return f\n';
  expect(cutFiles({ ...FEATURE, 'p/user.py': user }, ['p/feature.py::f'])).toEqual({ 'p/feature.py': null });
});

test('an import stays while another file reaches through it', () => {
  const files = {
    'm.py': 'import json\nimport os\nimport re\nkept = 1\ndef f(): return json, os, re\n',
    'tests/test_a.py': 'from m import json\ndef test_a(monkeypatch): monkeypatch.setattr("m.os", json)\n',
  };
  expect(cutFiles(files, ['m.py::f'])).toEqual({ 'm.py': 'import json\nimport os\nkept = 1\n' });
});

test('a package keeps what it offers, and a conftest.py the fixtures that it imports', () => {
  const files = {
    'p/__init__.py': 'import os\nfrom .a import g\ndef f(): return os, g\n',
    'p/a.py': 'def g(): ...\n',
    'tests/conftest.py': 'from plugin import database\ndef helper(): ...\n',
  };
  expect(cutFiles(files, ['p/__init__.py::f', 'tests/conftest.py::helper'])).toEqual({
    'p/__init__.py': 'from .a import g\n',
    'tests/conftest.py': 'from plugin import database\n',
  });
});

test('a star does not keep an import that __all__ leaves out', () => {
  const files = {
    'p/__init__.py': 'from .feature import *\nfrom .user import g\n',
    'p/feature.py': 'from . import events\n__all__ = ["f"]\ndef f(): return events\n',
    'p/events.py': '',
    'p/user.py': 'from . import events\ndef g(): return events\n',
  };
  expect(cutFiles(files, ['p/feature.py::f'])).toEqual({
    'p/feature.py': null,
    'p/__init__.py': 'from .user import g\n',
  });
});

test('a type statement is a definition like any other', () => {
  const file = 'from re import Match\nkept = 1\ntype Found[T] = Match[T]\n';
  expect(cutFiles({ 'm.py': file }, ['m.py::Found'])).toEqual({ 'm.py': 'kept = 1\n' });
});

test('an import that a removed main guard repeated goes too', () => {
  const file = 'import sys\nkept = 1\nif __name__ == "__main__":\n    import sys\n    sys.exit()\n';
  expect(cutFiles({ 'm.py': file }, ['m.py::__main__'])).toEqual({ 'm.py': 'kept = 1\n' });
});
