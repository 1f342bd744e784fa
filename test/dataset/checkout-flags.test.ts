import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withoutInterface } from '../../dataset/schema/statement.js';
import type { TaskFiles } from '../../dataset/schema/task.js';
import { diffTrees } from '../../tree/patch.js';
import { cli, newFolder } from '../support/cli.js';
import { runGit, treeOf } from '../support/git-fixtures.js';
import { datasetWith, repositoryFiles, taskFiles } from '../support/stored-task.js';

const CUT = { 'a.py': '', 'test_a.py': 'def test_old(): pass\n' };
const FEATURE = { 'a.py': 'def area(): pass\n' };
const SAMPLE = { 'test_a.py': `${CUT['test_a.py']}def test_shown(): pass\n` };
const HIDDEN = { 'test_a.py': `${SAMPLE['test_a.py']}def test_kept(): pass\n` };
const INTERFACE = '## Interface\n\n### a.py\n\n```python\n## a comment\ndef area(): ...\n```\n\n';
const SPECS = {
  'fuzzy-1': '# Area\n',
  'fuzzy-2': `# Area\n\n${INTERFACE}`,
  full: `# Area\n\n${INTERFACE}## Errors\n\nNone.\n`,
};

async function checkOut(flags: string[], changes: Partial<TaskFiles> = {}) {
  const adding = (files: object) => diffTrees(treeOf(CUT), treeOf({ ...CUT, ...files }));
  const files = taskFiles('t', {
    goldPatch: await adding(FEATURE),
    testsPatch: await adding(HIDDEN),
    samplePatch: await adding(SAMPLE),
    specs: SPECS,
    ...changes,
  });
  const dataset = await datasetWith(repositoryFiles({ ...FEATURE, ...HIDDEN }), files);
  const dir = join(newFolder(), 'work');
  const { exitCode, stderr } = await cli(['checkout', 't', dir, '--dataset', dataset.dir, ...flags]);
  return { exitCode, stderr, dir, read: (name: string) => readFileSync(join(dir, name), 'utf8') };
}

test.each([
  [[], SPECS.full, CUT],
  [['--spec', 'fuzzy-1', '--visible-tests'], SPECS['fuzzy-1'], HIDDEN],
  [['--no-interface', '--visible-tests', 'all'], '# Area\n\n## Errors\n\nNone.\n', HIDDEN],
  [['--visible-tests', 'sample', '--spec', 'fuzzy-2', '--no-interface'], '# Area\n', SAMPLE],
])('checkout %j chooses the statement and the tests', async (flags, statement, tests) => {
  const { exitCode, stderr, dir, read } = await checkOut(flags);
  expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: '' });
  expect([read('TASK.md'), read('test_a.py'), read('a.py')]).toEqual([statement, tests['test_a.py'], '']);
  expect(runGit(dir, 'status', '--porcelain')).toBe('');

  const objects = runGit(dir, 'cat-file', '--batch-all-objects', '--batch');
  expect(objects).not.toContain('def area');
  expect(objects.includes('test_kept')).toBe(tests === HIDDEN);
});

test('a task with no sample shows no hidden test, and says so', async () => {
  const { exitCode, stderr, read } = await checkOut(['--visible-tests', 'sample'], {
    samplePatch: Buffer.alloc(0),
  });
  expect({ exitCode, tests: read('test_a.py') }).toEqual({ exitCode: 0, tests: CUT['test_a.py'] });
  expect(stderr).toContain('no hidden test is shown');
});

test.each([
  [['--spec', 'fuzzy-3'], 'specs/fuzzy-3.md is missing'],
  [['--visible-tests', 'some'], 'all, sample'],
  [['--visible-tests', 'sample'], 'sample.patch is damaged'],
])('checkout %j names what is wrong, and writes nothing', async (flags, cause) => {
  const { exitCode, stderr, dir } = await checkOut(flags, { samplePatch: Buffer.from('not a patch\n') });
  expect({ exitCode, written: existsSync(dir) }).toEqual({ exitCode: 2, written: false });
  expect(stderr).toContain(cause);
});

test.each([
  ['a heading in a fence', '````\n```\n## Interface\n````\nText\n', undefined],
  ['a longer heading', '## Interface notes\nText\n', undefined],
  ['inline code that looks like a fence', '```a``` b\n## Interface\nx\n', '```a``` b\n'],
  ['a higher heading', '## Interface\nx\n# Next\n', '# Next\n'],
  ['Windows line ends', '## Interface\r\n~~~\r\n## x\r\n~~~\r\n## Next\r\n', '## Next\r\n'],
])('only the interface goes from a statement with %s', (_, statement, left = statement) => {
  expect(withoutInterface(statement)).toBe(left);
});
