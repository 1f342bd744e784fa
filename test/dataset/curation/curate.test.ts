import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openDataset } from '../../../dataset/read/dataset.js';
import { type CurateRequest, curate } from '../../../dataset/write/curate.js';
import { checkOutput } from '../../../dataset/write/writer.js';
import { cli, cliJson, newFolder } from '../../support/cli.js';
import { idOf, madeUpDataset, madeUpTask } from '../../support/many-tasks.js';

const [A, B, C] = [idOf('a'), idOf('b'), idOf('c')];

async function curated(yaml?: string | Buffer) {
  const dir = await madeUpDataset([madeUpTask(A), madeUpTask(B), madeUpTask(C, { flags: ['weak-tests'] })]);
  const path = join(dir, 'curation.yaml');
  if (yaml !== undefined) writeFileSync(path, yaml);
  const dataset = await openDataset(dir);
  return {
    dir,
    text: (file = 'curation.yaml') => readFileSync(join(dir, file), 'utf8'),
    record: (request: CurateRequest) => curate(dataset, request),
    decisions: async () => (await dataset.summaries()).map(({ decision }) => decision?.decision ?? null),
    reasons: async () => (await dataset.summaries()).map(({ decision }) => decision?.why ?? null),
  };
}

test('decisions made at the same time all reach the file, the splits and the list', async () => {
  const { dir, text, reasons } = await curated();
  const why = 'no: "3.10" # really\n- null';
  await Promise.all([
    cliJson(['curate', 'reject', A.slice(0, -5), '--why', why, '--dataset', dir]),
    cliJson(['curate', 'accept', C, '--why', 'null', '--dataset', dir]),
  ]);
  expect(await reasons()).toEqual([why, null, 'null']);
  expect(text('splits/lite.txt')).toBe(`${B}\n${C}\n`);
  expect((await cli(['list', '--dataset', dir])).stdout).toMatch(/\.a\..* rejected.*\.c\..* accepted/s);
});

test('one wrong id records nothing', async () => {
  const { dir } = await curated();
  const { exitCode, stderr } = await cli(['curate', 'reject', A, 'nothing', '--dataset', dir]);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('starts with "nothing"')]);
  expect(existsSync(join(dir, 'curation.yaml'))).toBe(false);
});

test('every comment survives changes and resets, and so do the line endings', async () => {
  const lines = ['# top', 'tasks: # key', '  # above', `  ${A}: reject # beside`, `  ${B}:`];
  lines.push('    decision: reject # inner', '    why: vague # reason', '# end', '');
  const { text, record, decisions, reasons } = await curated(lines.join('\r\n'));
  const comments = () =>
    text()
      .match(/# [a-z]+(?=\r\n)/g)
      ?.sort();
  const before = comments();
  expect(before).toHaveLength(7);

  await record({ action: 'reject', ids: [B] });
  expect(await reasons()).toEqual([null, 'vague', null]);
  await record({ action: 'accept', ids: [A, B] });
  expect([await reasons(), comments()]).toEqual([[null, null, null], before]);
  await record({ action: 'reset', ids: [A, B] });
  await record({ action: 'reject', ids: [C] });
  expect([await decisions(), comments()]).toEqual([[null, null, 'reject'], before]);
});

test.each(['', '# only a comment\n', 'tasks:\n', 'tasks: {}\n', '---\n'])(
  '%j can be added to',
  async (yaml) => {
    const { text, record, decisions } = await curated(yaml);
    await record({ action: 'accept', ids: [B] });
    expect(await decisions()).toEqual([null, 'accept', null]);
    expect(text().includes('# only a comment')).toBe(yaml.includes('#'));
  },
);

test.each(['accept', 'reset'] as const)('%s leaves alone a task that shares the entry', async (action) => {
  const { record, reasons } = await curated(`tasks:\n  ${A}: &x {decision: reject, why: dull}\n  ${B}: *x\n`);
  await record({ action, ids: [A] });
  expect(await reasons()).toEqual([null, 'dull', null]);
});

test('a rejection carries over from another commit until it is reset, and an acceptance of unknown code does not', async () => {
  const [oldA, oldB] = [idOf('a', 'shapes', '12345678'), idOf('b', 'shapes', '12345678')];
  const { dir, text, record, decisions } = await curated(`tasks:\n  ${oldA}: Rejected\n  ${oldB}: accept\n`);
  expect(await decisions()).toEqual(['reject', null, null]);

  const { stdout } = await cli(['curate', 'reset', A, '--dataset', dir]);
  expect(await decisions()).toEqual([null, null, null]);
  expect(stdout).toContain(`The entries are kept:\n  ${oldB} (accepted)`);
  expect(text()).toContain(oldB);
  await record({ action: 'reset', ids: [oldB] });
  expect(text()).not.toContain(oldB);
});

test.each([
  ['UTF-16', (yaml: string) => Buffer.from(`\uFEFF${yaml}`, 'utf16le')],
  ['Latin-1', (yaml: string) => Buffer.from(yaml, 'latin1')],
])('reads %s', async (_, encode) => {
  const { reasons } = await curated(encode(`tasks:\n  ${A}: {decision: reject, why: déjà vu}\n`));
  expect(await reasons()).toEqual(['déjà vu', null, null]);
});

test.each([
  [`tasks:\n  ${A}: maybe\n`, ':2: "decision" must be accept or reject'],
  [`tasks:\n  ${A}:\n    decison: reject\n`, ':3: "decison" is not a key here. Use decision, why'],
  [`tasks:\n  ${A}: accept\n  ${A}: reject\n`, ':3: not valid YAML'],
  [`tasks:\n  - ${A}\n`, ':1: "tasks" must be a map'],
  ['format: 2\n', ':1: "format" must be 1'],
  ['tasks:\n<<<<<<< HEAD\n', ':2: a merge conflict'],
])('%j is refused with its line, and left as it is', async (yaml, message) => {
  const { dir, text, record } = await curated(yaml);
  await expect(record({ action: 'accept', ids: [B] })).rejects.toThrow(`curation.yaml${message}`);
  await expect(checkOutput(dir)).rejects.toThrow(message);
  expect(text()).toBe(yaml);
});

test('a folder that holds only the files kept in git can be extracted into', async () => {
  const dir = newFolder();
  writeFileSync(join(dir, 'curation.yaml'), `tasks:\n  ${A}: reject\n`);
  mkdirSync(join(dir, 'splits'));
  await madeUpDataset([madeUpTask(A)], dir);
  expect(await (await openDataset(dir)).summaries()).toMatchObject([{ decision: { decision: 'reject' } }]);
});
