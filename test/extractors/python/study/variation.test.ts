import { execa } from 'execa';
import { expect, test } from 'vitest';
import { packagePath } from '../../../../base/locations.js';

const VARY = `
import ast, sys
from featcarve_probe.examples.observations import Step
from featcarve_probe.examples.variation import find_change, with_change

script = [Step("run", each) for each in ast.parse(sys.argv[1]).body]
print(ast.unparse(with_change(script, find_change(script, set(), lambda _: True, 1))[-1].statement))
`;

test.for([
  ['a round number stays round', 'book(4000)', 'book(4100)'],
  ['a start stays before its end', 'book(4000, 4015)', 'book(4001, 4016)'],
  ['a number within a text gets no leading zero', "book('100 of 07')", "book('90 of 08')"],
  [
    'a key stays',
    "sign('tea', 'n4EPtAOCc9AlkeQHPzHStgAbgs-b')",
    "sign('foo', 'n4EPtAOCc9AlkeQHPzHStgAbgs-b')",
  ],
  ['a word that names the case keeps its sense', "find('nonexistent')", "find('unavailable')"],
  ["a file's ending stays", "load('.jsonl', 'tea')", "load('.jsonl', 'foo')"],
  ['a redirection stays', "run('tea >&2')", "run('foo >&2')"],
  ['a format stays', "show('MMMM %(of)s tea')", "show('MMMM %(of)s foo')"],
  ['a negation stays', "find('not-tea')", "find('not-foo')"],
  ["a file's mode stays", "save('w', 'tea')", "save('w', 'foo')"],
  ['a comment in a file stays', "read('\\n# tea\\njam')", "read('\\n# tea\\nfoo')"],
  [
    'a word that a helper looks for stays',
    "def known(item): return item == 'tea'\nf('tea jam')",
    "f('tea foo')",
  ],
])('in other inputs, %s', async ([, script = '', varied]) => {
  const env = { PYTHONPATH: packagePath('extractors/python'), PYTHONDONTWRITEBYTECODE: '1' };
  expect((await execa('python3', ['-c', VARY, script], { env })).stdout).toBe(varied);
});
