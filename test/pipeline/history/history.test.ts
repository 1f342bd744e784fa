import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import type { Codebase } from '../../../extractors/seam/codebase.js';
import { readHistory } from '../../../pipeline/history/read-history.js';
import type { RepositoryRun } from '../../../pipeline/job/run.js';
import { parseAddress } from '../../../pipeline/source/address.js';
import { loadSource } from '../../../pipeline/source/load.js';
import type { Source } from '../../../pipeline/source/source.js';
import {
  commitFiles,
  type Files,
  runGit,
  scratchFolder,
  setUserGitConfig,
  setVariable,
} from '../../support/git-fixtures.js';

const lines = (name: string, count: number, indent = ''): string =>
  Array.from(
    { length: count },
    (_, index) => `${indent}${name}_of_the_order_${index} = compute(${index})\n`,
  ).join('');

beforeEach(() => setVariable('FEATCARVE_CACHE', scratchFolder()));

async function repository(...commits: [day: string, files: Files][]): Promise<string> {
  const dir = scratchFolder();
  runGit(dir, 'init');
  for (const [day, files] of commits) await commitOn(day, dir, files);
  return dir;
}

function commitOn(day: string, dir: string, files: Files): Promise<string> {
  setVariable('GIT_AUTHOR_DATE', `${day}T12:00:00Z`);
  return commitFiles(dir, files);
}

async function historyOf(
  dir: string,
  { edit, ...settings }: { since?: string; force?: true; edit?: Partial<Source> } = {},
) {
  const address = parseAddress(dir);
  const source = { ...(await loadSource(address)), ...edit };
  const definitions = new Map([...source.tree.keys()].map((file) => [file, { file, role: 'source' }]));
  const warnings: string[] = [];
  const run = {
    ...{ settings, target: { address }, context: { options: {} } },
    report: { warn: (message: string) => warnings.push(message) },
  };
  const history = await readHistory(run as unknown as RepositoryRun, source, {
    definitions,
  } as unknown as Codebase);
  const written = (file: string, first = 1, last = 999) =>
    history?.written([{ file, lines: [[first, last]] }]);
  return { history, written, warnings };
}

test('dates are those of the lines, and more than half were written on or after the median', async () => {
  const [old, middle, recent] = [lines('tax', 2), lines('fee', 1), lines('tip', 3)];
  const file = 'é *[a].py';
  const dir = await repository(
    ['2019-01-01', { [file]: old }],
    ['2022-02-02', { [file]: old + middle }],
    ['2025-03-03', { [file]: `${old}${middle}\n\n\n\n${recent}` }],
  );
  const { written } = await historyOf(dir);

  expect(written(file)).toEqual({
    first: '2019-01-01',
    median: '2022-02-02',
    last: '2025-03-03',
    commits: 3,
  });
  expect(written(file, 4, 10)).toMatchObject({ first: '2025-03-03', commits: 1 });
  expect(written('other.py')).toBeNull();
});

test('code that was only moved, indented or reformatted keeps its age', async () => {
  const dir = await repository(
    ['2019-01-01', { 'a.py': lines('tax', 5) + lines('fee', 5), 'c.py': lines('tip', 5) }],
    ['2024-01-01', { 'a.py': lines('tax', 5, '    '), 'b.py': lines('fee', 5) }],
  );
  const reformat = await commitOn('2025-01-01', dir, { 'c.py': lines('tip', 5).replaceAll(')', ',)') });
  const list = `# The formatter\r\n${reformat}\r\n${'1'.repeat(40)}\r\n`;
  await commitOn('2025-01-02', dir, { '.git-blame-ignore-revs': list });
  setUserGitConfig('[blame]\nignoreRevsFile = missing\n');
  const { written } = await historyOf(dir);

  for (const file of ['a.py', 'b.py', 'c.py']) expect(written(file)?.last, file).toBe('2019-01-01');
});

test('a history is read once, unless --force is given', async () => {
  const dir = await repository(['2019-01-01', { 'a.py': 'a\n' }], ['2025-01-01', { 'a.py': 'a\nb\n' }]);
  await historyOf(dir);
  const blob = `${runGit(dir, 'rev-parse', 'HEAD~:a.py')}`.trim();
  rmSync(join(dir, '.git/objects', blob.slice(0, 2), blob.slice(2)));

  expect((await historyOf(dir)).written('a.py')?.first).toBe('2019-01-01');
  expect((await historyOf(dir, { force: true })).warnings).toEqual([
    expect.stringContaining('git cannot read it'),
  ]);
});

test('a shallow clone gives no dates, since all of it would look recent', async () => {
  const origin = await repository(['2019-01-01', { 'a.py': 'a\n' }], ['2025-01-01', { 'b.py': 'b\n' }]);
  const dir = scratchFolder();
  runGit(dir, 'clone', '--depth=1', `file://${origin}`, '.');

  expect(await historyOf(dir)).toMatchObject({
    history: undefined,
    warnings: [expect.stringMatching(/no dates.*shallow clone/)],
  });
  await expect(historyOf(dir, { since: '2024-01-01' })).rejects.toThrow(/--since needs.*shallow clone/);
});

test('a plain folder has no dates, and only --since minds', async () => {
  const dir = await repository(['2019-01-01', { 'a.py': 'a\n' }]);
  rmSync(join(dir, '.git'), { recursive: true });

  expect(await historyOf(dir)).toMatchObject({ history: undefined, warnings: [] });
  await expect(historyOf(dir, { since: '2024-01-01' })).rejects.toThrow(
    /--since needs.*not the root of a git/,
  );
});

test("a dataset's copy has the blame that was stored with it, and only --since asks its upstream", async () => {
  const dir = await repository(['2019-01-01', { 'a.py': 'a\n' }]);
  const { history } = await historyOf(dir);
  const blame = history?.records.map((record) => ({ ...record, day: '2001-01-01' }));

  const stored = await historyOf(dir, { edit: { git: undefined, stored: { blame } } });
  const edit = { git: undefined, stored: { blame: undefined } };
  const older = await historyOf(dir, { edit, since: '2019-01-01' });
  expect((await historyOf(dir, { edit })).history).toBeUndefined();

  expect([stored.written('a.py')?.last, older.written('a.py')?.last]).toEqual(['2001-01-01', '2019-01-01']);
});
