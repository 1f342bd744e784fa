import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { readCodebase } from '../../../../extractors/python/codebase.js';
import { describeFlavour, installOf, openForTest } from '../../../runtime/setup.js';
import { treeOf } from '../../../support/git-fixtures.js';

describeFlavour('plain', () => {
  test('a file that Python rejects or the parser cannot follow is left alone, and the rest is read', async () => {
    const python = execaSync('python3', ['-c', 'import sys; print(sys.executable)']).stdout;
    const runtime = await openForTest();
    const environment = await runtime.provide(
      'python',
      installOf(`mkdir -p "$1/bin"; ln -s '${python}' "$1/bin/python"`),
    );
    const tree = treeOf({
      'p/größe.py':
        '\uFEFF# 😀\r\nclass Maß:\r\n\tdef fläche(self):\r\n\t\t"""Größe 😀"""\r\n\t\t# end\r\nx = 1',
      'p/latin.py': Buffer.from('# coding: latin-1\ndef f():\n    "Größe"\n', 'latin1'),
      'p/nested.py': 'def f():\n    def inner(): ...\n    return lambda: 0\n',
      'p/old.py': 'def f():\n    print "x"\n',
      'p/empty_block.py': 'def f():\n',
      'p/stray.py': 'def f(): ...\nreturn\n',
      'p/mac.py': 'def f():\r    pass\rdef g():\r    pass\r',
    });
    const codebase = await readCodebase(tree, environment, {
      importRoots: ['.'],
      tests: [],
      ranFiles: new Set(),
    });

    expect(codebase.leftAlone).toEqual([
      { file: 'p/old.py', reason: expect.stringContaining('Python rejects it: Missing parentheses') },
      {
        file: 'p/empty_block.py',
        reason: expect.stringContaining('Python rejects it: expected an indented'),
      },
      { file: 'p/stray.py', reason: expect.stringContaining("Python rejects it: 'return' outside function") },
      { file: 'p/mac.py', reason: expect.stringMatching(/^the parser/) },
    ]);
    expect([...codebase.definitions.values()].map(({ id, lines }) => `${id} ${lines.join()}`)).toEqual([
      'p/größe.py::Maß 2,5',
      'p/größe.py::Maß.fläche 3,5',
      'p/größe.py::x 6,6',
      'p/latin.py::f 2,3',
      'p/nested.py::f 1,3',
    ]);
    expect(codebase.outline('p/größe.py::Maß.fläche').documentation).toEqual([
      { kind: 'text', text: 'Größe 😀' },
    ]);
    expect(codebase.outline('p/latin.py::f').documentation).toEqual([{ kind: 'text', text: 'Größe' }]);
  });
});
