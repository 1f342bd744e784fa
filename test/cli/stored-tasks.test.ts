import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import type { VerifyResult } from '../../execution/options.js';
import type { StoredCandidate, Task } from '../../index.js';
import { cli, cliJson, newFolder } from '../support/cli.js';
import { extractRepository } from '../support/extraction.js';
import { runGit } from '../support/git-fixtures.js';
import { DISCOUNT_TESTS, repositoryOf, shopWithPostage } from '../support/shop.js';
import { checkOut } from '../support/soundness.js';

let dataset: string;
let task: Task;
let other: Task;

beforeAll(async () => {
  const extraction = await extractRepository(await repositoryOf(shopWithPostage), ['--min-lines', '3']);
  [task, other] = extraction.tasks.toSorted((a, b) => a.id.localeCompare(b.id)) as [Task, Task];
  // Commands get a copy, which shows that a dataset can be moved.
  dataset = copyOf(extraction.dataset);
});

function copyOf(folder: string): string {
  const copy = join(newFolder(), 'data set');
  cpSync(folder, copy, { recursive: true });
  return copy;
}

describe('list and show', () => {
  test('list gives the tasks, as a table or as JSON, and takes a unique prefix', async () => {
    const { stdout } = await cli(['list', '--dataset', dataset]);
    for (const { id } of [task, other]) expect(stdout).toContain(id);
    const filtered = await cliJson([
      'list',
      '--dataset',
      dataset,
      '--task-id',
      other.id.slice(0, -14),
      '--level',
      '1',
    ]);
    expect(filtered).toMatchObject({ tasks: [other] });
  });

  test('list --candidates says why each refused one was refused', async () => {
    const args = ['list', '--candidates', '--dataset', dataset];
    const { candidates } = await cliJson<{ candidates: StoredCandidate[] }>(args);
    expect(candidates).toContainEqual(expect.objectContaining({ verdict: 'verified', task: task.id }));
    expect(candidates).toContainEqual(expect.objectContaining({ feature: 'total', reason: 'too-small' }));
    expect((await cli(args)).stdout).toMatch(/total .* refused +too-small: 2 lines, and --min-lines is 3/);
  });

  test('show explains what was removed, the tests and the gates', async () => {
    const { stdout } = await cli(['show', task.id, '--dataset', dataset]);
    expect(stdout).toMatch(/shop\/prices.py\n +discounted +function, interface +\S/);
    expect(stdout).toMatch(/fail_to_pass +passed/);
    for (const id of DISCOUNT_TESTS) expect(stdout).toContain(id);
    expect(await cliJson(['show', task.id, '--dataset', dataset])).toEqual(task);
  });

  test.for([
    ['local__shop', 'is ambiguous'],
    ['nothing', 'No task in'],
  ] as const)('the id %s is refused', async ([id, message]) => {
    const { exitCode, stderr } = await cli(['show', id, '--dataset', dataset]);
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining(message)]);
  });
});

describe('checkout and exec', () => {
  let workspace: string;
  const exec = (flags: string[], ...argv: string[]) =>
    cli(['exec', task.id, '--dataset', dataset, '--workspace', workspace, ...flags, '--', ...argv]);
  beforeAll(async () => {
    workspace = await checkOut({ dataset, task });
  });

  test('checkout writes one clean commit and the statement, and refuses to overwrite them', async () => {
    expect(runGit(workspace, 'rev-list', '--count', '--all')).toBe('1');
    expect(runGit(workspace, 'status', '--porcelain')).toBe('');
    expect(readFileSync(join(workspace, 'TASK.md'), 'utf8')).toContain('discounted');
    expect(existsSync(join(workspace, 'tests/test_discounts.py'))).toBe(false);
    expect((await cli(['checkout', other.id, workspace, '--dataset', dataset])).exitCode).toBe(2);
    expect(runGit(workspace, 'status', '--porcelain')).toBe('');
  });

  test('exec passes on arguments, both streams and the exit status, and works on a copy', async () => {
    const script = `import os, sys
os.remove("shop/prices.py")
print(sys.argv[1:])
print("größe", file=sys.stderr)
sys.exit(7)`;
    const { exitCode, stdout, stderr } = await exec([], 'python', '-c', script, '--json', '$HOME *');
    expect([exitCode, stdout]).toEqual([7, "['--json', '$HOME *']"]);
    expect(stderr).toMatch(/^größe$/m);
    expect(runGit(workspace, 'status', '--porcelain')).toBe('');
  });

  test('exec --json prints one document, also for a program that does not exist', async () => {
    const { exitCode, stdout } = await exec(['--json'], 'no-such-program');
    expect(exitCode).toBe(127);
    expect(JSON.parse(stdout)).toMatchObject({
      status: 'exited',
      exitCode: 127,
      output: expect.stringContaining('no-such-program'),
    });
  });

  test('exec stops a command at --timeout', async () => {
    const { exitCode, stderr } = await exec(['--timeout', '0.2'], 'sleep', '600');
    expect([exitCode, stderr]).toEqual([1, expect.stringContaining('Allow more with --timeout')]);
  });

  test('exec needs a workspace that exists', async () => {
    const { exitCode, stderr } = await exec(['--workspace', 'missing'], 'true');
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining('There is no folder missing')]);
  });
});

describe('verify', () => {
  /** Changes one file of the task in a copy of the dataset. */
  async function verifyDoctored(file: string, change: (text: string) => string, ...flags: string[]) {
    const copy = copyOf(dataset);
    const path = join(copy, 'tasks', task.id, file);
    writeFileSync(path, change(readFileSync(path, 'utf8')));
    const { exitCode, stdout } = await cli(['verify', '--json', '--dataset', copy, '--level', '1', ...flags]);
    expect(exitCode).toBe(1);
    return (JSON.parse(stdout) as VerifyResult).tasks;
  }

  test('names a gold patch that does not give the source, and still passes the other task', async () => {
    expect(
      await verifyDoctored('gold.patch', (text) => text.replace('100 - percent', '100 + percent')),
    ).toMatchObject([
      { id: task.id, status: 'error', error: expect.stringContaining('gold.patch') },
      { id: other.id, status: 'passed' },
    ]);
  });

  test('fails a task whose tests are on the wrong lists', async () => {
    const swap = (text: string) =>
      JSON.stringify({
        ...JSON.parse(text),
        fail_to_pass: task.pass_to_pass,
        pass_to_pass: task.fail_to_pass,
      });
    const gates = {
      fail_to_pass: { status: 'failed' },
      pass_to_pass: { status: 'failed' },
      digest: { status: 'failed' },
    };
    expect(await verifyDoctored('task.json', swap, '--task-id', task.id)).toMatchObject([
      { status: 'failed', gates },
    ]);
  });
});
