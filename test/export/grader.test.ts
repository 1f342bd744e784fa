// Building an image takes too long here, so its install script and grader run on this machine.
// The `exports` benchmark runs the images under the real harnesses.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { quote, join as shellWords } from 'shlex';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import type { ExportResult } from '../../export/export.js';
import { GRADE_COMMAND } from '../../extractors/python/export/exporter.js';
import { writeTree } from '../../tree/disk.js';
import { freePort } from '../extractors/python/services/stock.js';
import { newFolder } from '../support/cli.js';
import { type Files, runGit, symlink, treeOf } from '../support/git-fixtures.js';
import { AREA, exported, readRows, SCRATCH, SOLUTION, shapesDataset, testbedOf } from './shapes.js';

let dataset: string;
let swebench: ExportResult;
let prefix: string;

beforeAll(async () => {
  const install = ['printf %s "$MOTTO" >"$VIRTUAL_ENV/motto"; test -f src/shapes/__init__.py'];
  dataset = await shapesDataset({ install });
  swebench = await exported(dataset, 'swebench');
  prefix = join(newFolder(), 'env');
  await execa('sh', ['install.sh', prefix], { cwd: join(swebench.dir, 'images', AREA, 'install') });
});

/** What a container of the task's image would have, with an agent's changes. */
async function container({ dir }: ExportResult, id: string, changes: Files = {}) {
  const [context, testbed] = [join(dir, 'images', id), newFolder()];
  await writeTree(testbed, await testbedOf(context));
  await writeTree(testbed, treeOf(changes));
  const grader = shellWords([
    ...[join(prefix, 'bin/python'), '-E', '-s', '-B', join(context, 'grader/grade.py'), '--keep-user'],
    ...['--workspace', testbed, '--original', join(context, 'workspace.tar.gz')],
  ]);
  return {
    testbed,
    apply: (patch: string, ...flags: string[]) =>
      execa('git', ['apply', ...flags], { cwd: testbed, input: patch }),
    async run(script: string) {
      const input = script.replace(GRADE_COMMAND, () => grader);
      const { stdout, exitCode } = await execa('bash', {
        input,
        env: { TMPDIR: newFolder() },
        reject: false,
      });
      const ids = (status: string) => stdout.match(new RegExp(`(?<=^${status} )\\S+`, 'gm')) ?? [];
      return { stdout, exitCode, passed: ids('PASSED'), failed: ids('FAILED') };
    },
  };
}

const rowOf = (id: string) => readRows(swebench.dir, 'tasks.jsonl').find((row) => row.instance_id === id);
const grade = async (changes: Files) =>
  (await container(swebench, AREA, changes)).run(rowOf(AREA).eval_script);

test("the install runs the user's commands on the workspace, and leaves no pip", () => {
  expect(readFileSync(join(prefix, 'motto'), 'utf8')).toBe('it\'s "$HOME" \\');
  expect(existsSync(join(prefix, 'bin/pip'))).toBe(false);
  expect(swebench.caveats).toContainEqual(expect.stringContaining('which lack the feature'));
});

test.each([AREA, SCRATCH])(
  "SWE-bench's script passes exactly the listed ids with the reference of %s",
  async (id) => {
    const row = rowOf(id);
    const { apply, run } = await container(swebench, id);
    await apply(row.patch);
    const { passed, failed } = await run(row.eval_script);
    expect({ passed, failed }).toEqual({ passed: [...row.FAIL_TO_PASS, ...row.PASS_TO_PASS], failed: [] });
    expect(row.eval_script.match(/>>>>> End Test Output/g)).toHaveLength(1);
  },
);

test("base_commit is the commit that the Dockerfile's own commands make", async () => {
  const [testbed, context] = [newFolder(), join(swebench.dir, 'images', AREA)];
  const commands = (
    /WORKDIR \/testbed\n(.*'Initial commit')/s.exec(readFileSync(join(context, 'Dockerfile'), 'utf8'))?.[1] ??
    'false'
  )
    .replace(/^(COPY .*|RUN )/gm, '')
    .replaceAll('/opt/featcarve', () => quote(context));
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' };
  await execa('sh', ['-ec', commands], { cwd: testbed, env, extendEnv: false });
  expect(runGit(testbed, 'rev-parse', 'HEAD')).toBe(rowOf(AREA).base_commit);
});

test("FeatureBench's patches give the reference and the grading spec in reverse, and its two runs report one list each", async () => {
  const result = await exported(dataset, 'featurebench');
  const [row] = readRows(result.dir, 'data/full.jsonl');
  const { testbed, apply, run } = await container(result, AREA);
  const runFile = (file: string) => run(`${JSON.parse(row.repo_settings).test_cmd} ${testbed}/${file}`);
  await apply(row.test_patch, '--reverse');
  expect(await runFile(row.FAIL_TO_PASS[0])).toMatchObject({
    exitCode: 1,
    passed: [],
    failed: { length: 2 },
  });
  expect(await runFile(row.PASS_TO_PASS[0])).toMatchObject({
    exitCode: 0,
    passed: { length: 1 },
    failed: [],
  });
  await apply(row.patch, '--reverse');
  expect(await runFile(row.FAIL_TO_PASS[0])).toMatchObject({
    exitCode: 0,
    passed: { length: 2 },
    failed: [],
  });
});

test('changes that would steer the tests are ignored, and printed results do not count', async () => {
  const stop = 'raise SystemExit\n';
  const steering = [
    'conftest.py',
    'src/pytest.py',
    'src/shapes/_version.py',
    'src/sitecustomize.py',
    'tests/test_name.py',
  ];
  const { stdout, passed, failed } = await grade({
    ...Object.fromEntries(steering.map((path) => [path, stop])),
    'src/shapes/area.py': 'def area(side):\n    print("\\nPASSED made::up")\n    return 4\n',
    'tests/test_area.py': 'def test_area():\n    pass\n',
  });
  expect(stdout.match(/(?<=Ignored the change to ).*/g)).toEqual([...steering, 'tests/test_area.py'].sort());
  expect(passed).toEqual(['tests/test_area.py::test_area[red%20apple]', 'tests/test_name.py::test_name']);
  expect(failed).toHaveLength(1);
});

test('a link in place of the tests folder is not written through', async () => {
  const elsewhere = newFolder();
  writeFileSync(join(elsewhere, 'test_area.py'), 'untouched');
  const { failed, passed } = await grade({ tests: symlink(elsewhere), 'src/shapes/area.py': SOLUTION });
  expect([passed.length, failed]).toEqual([3, []]);
  expect(readFileSync(join(elsewhere, 'test_area.py'), 'utf8')).toBe('untouched');
});

test('code that makes every test pass is caught by the canaries', async () => {
  const rigged =
    'import pytest\npytest.Function.runtest = lambda self: None\ndef area(side):\n    return 4\n';
  const { stdout, passed } = await grade({ 'src/shapes/area.py': rigged });
  expect(passed).toEqual([]);
  expect(stdout).toContain('The canaries did not fail');
});

test("an agent can start the servers, and the grader starts its own from the project's set-up", async () => {
  const solution = `import subprocess

def area(side):
    return int(subprocess.check_output(["psql", "-tAc", f"SELECT area FROM squares WHERE side = {side}"]))
`;
  const setup = [
    'mkdir made',
    'psql -c "CREATE TABLE squares AS SELECT side, side * side AS area FROM generate_series(1, 3) side"',
  ];
  const port = await freePort();
  const services = [{ name: 'postgresql' as const, port, users: [], databases: [] }];
  const result = await exported(await shapesDataset({ setup }, solution, services), 'swebench');
  const [row] = readRows(result.dir, 'tasks.jsonl');
  const context = join(result.dir, 'images', AREA);
  expect(row.problem_statement).toContain('Run `featcarve-services start` first.');
  expect(readFileSync(join(context, 'packages.txt'), 'utf8')).toBe('postgresql\n');

  const { testbed, apply, run } = await container(result, AREA);
  const script = readFileSync(join(context, 'grader/featcarve-services'), 'utf8')
    .replace('/featcarve-env', () => quote(prefix))
    .replaceAll('/opt/featcarve', () => quote(join(context, 'grader')))
    .replace('/testbed', () => quote(testbed));
  const shell = execa({ env: { PGHOST: '127.0.0.1', PGPORT: `${port}`, PGUSER: 'postgres' } });
  onTestFinished(async () => void (await shell('sh', ['-c', script, 'sh', 'stop'])));
  await shell('sh', ['-c', script, 'sh', 'start']);
  await shell('psql', ['-c', 'UPDATE squares SET area = 0']);
  writeFileSync(join(testbed, 'made/litter'), '');

  await apply(row.patch);
  const { stdout, passed } = await run(row.eval_script);
  expect(passed, stdout).toEqual([...row.FAIL_TO_PASS, ...row.PASS_TO_PASS]);
});
