import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { openDataset } from '../../dataset/read/dataset.js';
import { cli } from '../support/cli.js';
import { idOf, madeUpDataset, madeUpTask } from '../support/many-tasks.js';

const measured = (lines: number, score: number, stratum: 'S1' | 'S3') => ({
  size: { lines, code_lines: lines, files: 1 },
  strength: { mutants: 10, killed: score * 10, score, line_coverage: 1, survivors: [] },
  difficulty: { stratum, edges: 0, graph: { nodes: [], edges: [] } },
});

const written = (median: string) => ({
  written: { first: '2020-01-01', median, last: '2025-01-01', commits: 3 },
});

let dir: string;
beforeAll(async () => {
  dir = await madeUpDataset([
    madeUpTask(idOf('a')),
    madeUpTask(idOf('b'), { ...measured(100, 0.9, 'S3'), ...written('2024-03-01') }),
    madeUpTask(idOf('c'), { ...measured(30, 0.4, 'S1'), ...written('2024-02-29'), flags: ['weak-tests'] }),
  ]);
});

test.each([
  ['--sort size --reverse', 'bca'],
  ['--sort strength', 'cba'],
  ['--min-lines 30 --max-lines 99', 'c'],
  ['--max-strength 0.9 --flag none', 'b'],
  ['--sort written', 'cba'],
  ['--since 2024-03-01', 'b'],
  ['--stratum S1 S2', 'c'],
  ['--flag weak-tests --decision accepted', ''],
])('list %s', async (flags, features) => {
  const { exitCode, stdout } = await cli(['list', '--dataset', dir, ...flags.split(' ')]);
  expect([exitCode, stdout.match(/(?<=aaaaaaaa\.)\w/g)?.join('') ?? '']).toEqual([0, features]);
});

test.each([0, 2, 4])('a summary counts the tests of a task.json indented by %i', async (indent) => {
  const files = madeUpTask(idOf('a'), { pass_to_pass: ['t.py::a[\n  ]', 't.py::b["é",\n]', 't.py::c'] });
  const folder = await madeUpDataset([files]);
  const path = join(folder, 'tasks', files.task.id, 'task.json');
  const dataset = await openDataset(folder);
  writeFileSync(path, JSON.stringify(files.task, null, indent));
  expect(await dataset.summaries()).toMatchObject([{ tests: { fail_to_pass: 1, pass_to_pass: 3 } }]);
  writeFileSync(path, JSON.stringify({ ...files.task, level: 3 }, null, indent));
  await expect(dataset.summaries()).rejects.toThrow('task.json is damaged: level');
});
