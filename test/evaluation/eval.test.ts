import { appendFileSync, cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { attemptFile } from '../../evaluation/run/layout.js';
import { openRun } from '../../evaluation/run/open.js';
import { evaluate, type Report, reportSchema } from '../../index.js';
import { cli, cliJson, cliVariables, newFolder } from '../support/cli.js';
import {
  dataset,
  emptyWith,
  goldPatch,
  goldWith,
  hollow,
  INIT,
  SETTLING,
  task,
  tasks,
  writeAttempts,
} from './settling.js';

const [other] = tasks.filter(({ id }) => id !== task.id);

function copyOfDataset(): string {
  const copy = join(newFolder(), 'dataset');
  cpSync(dataset, copy, { recursive: true });
  return copy;
}

function writeJson(path: string, value: unknown): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, JSON.stringify(value));
}

function useLibrary(): void {
  for (const [name, value] of Object.entries(cliVariables())) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

test('gold resolves every task, empty none, and compare tells them apart', async () => {
  const cwd = newFolder();
  const gold = await cliJson<Report>(['eval', '-p', 'gold', '--dataset', dataset], { cwd });
  expect(gold).toMatchObject({ resolved_rate: 1, pass_rate: 1, tasks: gold.dataset_tasks });
  expect(gold.by.repository['local/kitty'].resolved_rate).toBe(1);
  expect(gold.results.flatMap(({ ignored_files }) => ignored_files)).toEqual([]);
  for (const { diagnosis } of gold.results)
    expect(diagnosis?.size.prediction).toEqual(diagnosis?.size.reference);
  expect(reportSchema.parse(JSON.parse(readFileSync(join(cwd, 'runs/gold/report.json'), 'utf8')))).toEqual(
    gold,
  );

  const empty = await cli(['eval', '-p', 'empty', '--level', '1', '--dataset', dataset], { cwd });
  expect(empty.exitCode).toBe(0);
  expect(empty.stdout).toContain(`: ${tasks.length} unresolved.`);
  expect(empty.stdout).toMatch(/Missing +Payment in src\/kitty\/settling.py/);

  const { stdout } = await cli(['compare', 'runs/empty', 'runs/gold'], { cwd });
  expect(stdout).toMatch(/Resolved +\+100.0 points .*beyond noise/);
});

test('a workspace is graded as it lies, and nothing is written', async () => {
  const [cwd, workspace] = [newFolder(), newFolder()];
  await cliJson(['checkout', task.id, workspace, '--dataset', dataset]);
  await execa('git', ['apply'], { cwd: workspace, input: goldPatch });
  appendFileSync(join(workspace, '.gitignore'), 'money.py\nscratch/\n');
  writeJson(join(workspace, 'scratch/notes.json'), {});
  writeJson(join(workspace, 'src/kitty/__pycache__/money.pyc'), {});

  const args = ['eval', '--workspace', workspace, '--task-id', task.id, '--dataset', dataset];
  const { results } = await cliJson<Report>(args, { cwd });
  expect(results).toMatchObject([
    { status: 'resolved', ignored_files: [], diagnosis: { outside_files: ['.gitignore'] } },
  ]);
  expect(readdirSync(cwd)).toEqual([]);
});

test('with a filter, a task without a prediction counts against the rates', async () => {
  useLibrary();
  const predictions = [{ instance_id: task.id, model_patch: goldPatch }];
  const report = await evaluate({ dataset, predictions, ids: [task.id, other.id] });
  expect(report).toMatchObject({ resolved_rate: 0.5, pass_rate: 0.5, statuses: { resolved: 1, missing: 1 } });
});

test('a stored result is used only for the same patch, and not with force', async () => {
  useLibrary();
  const out = newFolder();
  const notes: string[] = [];
  const grade = async (model_patch: string, force = false) => {
    const predictions = [{ instance_id: task.id, model_patch }];
    const onProgress = (event) => event.type === 'note' && notes.push(event.message);
    return (await evaluate({ dataset, predictions, out, force, onProgress })).results[0].status;
  };
  expect([await grade(goldPatch), await grade('no patch'), await grade('no patch', true)]).toEqual([
    'resolved',
    'not-applied',
    'not-applied',
  ]);
  expect(notes).toEqual([]);
  await grade('no patch');
  expect(notes).toHaveLength(1);
});

describe('an error', () => {
  test('leaves the rates, and the rest is still graded', async () => {
    const copy = copyOfDataset();
    writeFileSync(join(copy, 'tasks', other.id, 'gold.patch'), 'damaged');
    const { exitCode, stdout } = await cli([
      'eval',
      '-p',
      'gold',
      '--task-id',
      task.id,
      other.id,
      '--dataset',
      copy,
      '--json',
    ]);
    expect(exitCode).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject({
      tasks: 1,
      resolved_rate: 1,
      statuses: { error: 1, resolved: 1 },
    });
  });

  test('is what a runner that starts for nobody gives', async () => {
    useLibrary();
    const copy = copyOfDataset();
    const file = join(copy, 'repos', task.repo.dir, 'environment.json');
    const environment = JSON.parse(readFileSync(file, 'utf8'));
    writeJson(file, { ...environment, pytest: { ...environment.pytest, args: ['--no-such-option'] } });
    const report = await evaluate({ dataset: copy, predictions: 'empty', ids: [task.id] });
    expect(report).toMatchObject({ resolved_rate: null, results: [{ status: 'error' }] });
  });

  test('is not what a prediction gets by making its results unreadable', async () => {
    useLibrary();
    const sparse =
      'import os\nos.makedirs("../output-0", exist_ok=True)\nopen("../output-0/huge", "w").truncate(3 << 30)';
    const predictions = [{ instance_id: task.id, model_patch: await emptyWith(hollow(sparse)) }];
    expect(await evaluate({ dataset, predictions })).toMatchObject({
      resolved_rate: 0,
      results: [{ status: 'tampered' }],
    });
  });
});

describe("a run's folder", () => {
  const threshold = task.fail_to_pass.filter((id) => /ignored|threshold/.test(id));
  const summary = { held_back: 2, recovered: 1, recovered_share: 0.5, questions: 1, wasted: 0 };
  const folder = newFolder();
  let report: Report;
  let stderr: string;

  beforeAll(async () => {
    const copy = copyOfDataset();
    const fact = (id: string, level: string, tests = threshold) => ({
      id,
      kind: 'behaviour',
      text: id,
      level,
      symbols: [],
      tests,
    });
    const passing = task.fail_to_pass.slice(0, 1);
    writeJson(join(copy, 'tasks', task.id, 'facts.json'), [
      fact('a', 'fuzzy-1'),
      fact('b', 'fuzzy-3'),
      fact('c', 'full'),
      fact('d', 'full', passing),
    ]);
    writeJson(join(copy, 'tasks', task.id, 'task.json'), { ...task, parts: [other.id, 'left-behind'] });
    writeJson(join(copy, 'tasks', other.id, 'task.json'), {
      ...other,
      fail_to_pass: [...passing, ...threshold],
    });

    const settings = {
      agent: 'codex',
      spec: 'fuzzy-2',
      oracle: true,
      persona: 'terse',
      visible_tests: 'all',
    };
    writeJson(join(folder, 'run.json'), { format: 1, settings, digests: { [task.id]: 'older' } });
    const turns = [{ question: 'What then?', outcome: 'answered', answer: 'b', facts: ['b'] }];
    writeJson(join(folder, 'attempts', task.id, '1', 'oracle.json'), {
      format: 1,
      task: task.id,
      digest: 'older',
      interface: true,
      spec: 'fuzzy-2',
      persona: 'terse',
      summary,
      turns,
    });

    const renamed = await goldWith({ [SETTLING]: (text) => text.replaceAll('ignore_below', 'least') });
    const editsVisibleTest =
      '--- a/tests/test_settling.py\n+++ b/tests/test_settling.py\n@@ -1,2 +1,3 @@\n+# mine\n from datetime import date\n \n';
    const rigged = 'import unittest\nunittest.TestCase.assertEqual = lambda *args: None\n';
    const file = writeAttempts(
      [renamed, goldPatch + editsVisibleTest, await goldWith({ [INIT]: (text) => text + rigged })],
      folder,
    );
    writeFileSync(
      file,
      readFileSync(file, 'utf8').replaceAll('{"instance_id"', '{"claimed_finished":true,"instance_id"'),
    );

    const checks = ['--check', `grep -c least ${SETTLING}`];
    ({ stderr } = await cli(['eval', '-p', file, '--dataset', copy, ...checks]));
    expect(stderr).not.toContain('error');
    ({ report } = await openRun(folder));
  });

  test('gives its settings, and warns of a task that has changed', () => {
    expect(report.settings).toMatchObject({ agent: 'codex', persona: 'terse' });
    expect(Object.keys(report.by.spec)).toEqual(['fuzzy-2']);
    expect(stderr).toContain(`warning: ${task.id} has changed`);
  });

  test('tells why an attempt failed', () => {
    expect(report.results[0]).toMatchObject({
      status: 'unresolved',
      failure_modes: { TypeError: 2 },
      oracle: summary,
    });
    expect(report.results[0].diagnosis).toMatchObject({
      kinds: { 'wrong-signature': 2 },
      interface: {
        missing: [],
        different: [
          { name: 'settle', expected: '(ledger, *, ignore_below=…)', found: '(ledger, *, least=…)' },
        ],
      },
      parts: [{ name: other.id, passed: 1, total: 3 }],
      facts: [
        { id: 'a', source: 'told', tests: 2 },
        { id: 'b', source: 'asked' },
        { id: 'c', source: 'never-had' },
      ],
      size: { prediction: { code_lines: task.size.code_lines, files: task.size.files } },
      checks: [{ status: 'passed' }],
    });
  });

  test('takes diffs against the visible tests, and no check changes a verdict', () => {
    expect(report.results[1]).toMatchObject({
      status: 'resolved',
      ignored_files: ['tests/test_settling.py'],
      diagnosis: { checks: [{ status: 'failed', output: '0\n' }] },
    });
  });

  test("has a canary for unittest's assertions", () => {
    expect(report.results[2].status).toBe('tampered');
  });

  test('counts the claims that the tests deny, and keeps each log', () => {
    expect(report.claims).toEqual({ made: 3, denied: 2 });
    expect(readFileSync(attemptFile(folder, report.results[0], 'log'), 'utf8')).toContain(
      "unexpected keyword argument 'ignore_below'",
    );
  });
});

describe('bad input is refused before any work', () => {
  test('by the command, with line numbers', async () => {
    const file = writeAttempts([goldPatch]);
    appendFileSync(
      file,
      `\n{"instance_id":\n${readFileSync(file)}{"instance_id":"nobody","model_patch":""}\n`,
    );
    const { exitCode, stderr } = await cli(['eval', '-p', file, '--dataset', dataset]);
    expect(exitCode).toBe(2);
    expect(stderr).toMatch(
      /line 3: it is not valid JSON\n +line 4: it is a duplicate of line 1.*\n +line 5: .* no task "nobody"/,
    );
    expect(readdirSync(dirname(file))).toEqual(['output.jsonl']);
  });

  test.each([
    [{}, /either predictions/],
    [{ predictions: 'gold', workspace: '.' }, /either predictions/],
    [{ workspace: '.' }, /--task-id/],
    [{ workspace: join(dataset, 'nowhere'), ids: [task.id] }, /no folder/],
    [{ predictions: join(dataset, 'nowhere') }, /no file/],
    [{ predictions: [] }, /nothing to grade/],
    [{ predictions: 'gold', jobs: 0 }, /option jobs/],
    [{ predictions: 'gold', out: join(dataset, 'dataset.json') }, /not a folder/],
  ])('by the library: %#', async (options, message) => {
    useLibrary();
    await expect(evaluate({ dataset, ...options })).rejects.toMatchObject({
      name: 'UsageError',
      message: expect.stringMatching(message),
    });
  });

  test("and another grader's report is kept", async () => {
    useLibrary();
    const out = newFolder();
    writeJson(join(out, 'report.json'), { theirs: true });
    await expect(evaluate({ dataset, predictions: 'gold', out })).rejects.toThrow(/choose another --out/);
    expect(readFileSync(join(out, 'report.json'), 'utf8')).toBe('{"theirs":true}');
  });
});
