import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readCuration } from '../../../dataset/curation/curation.js';
import { applyQuarantine } from '../../../dataset/curation/quarantine.js';
import { openDataset } from '../../../dataset/read/dataset.js';
import { taskDigest } from '../../../dataset/schema/identity.js';
import { createDataset } from '../../../dataset/write/writer.js';
import { cli } from '../../support/cli.js';
import { idOf, madeUpDataset, madeUpTask } from '../../support/many-tasks.js';

const YAML = `quarantine:
  Acme/Shapes:
    - { test: "t.py::test_now", why: midnight }
    - slow.py
`;

async function quarantined(failToPass: string[], { repository = 'shapes', digest = '' } = {}) {
  const lists = { fail_to_pass: failToPass, pass_to_pass: ['slow.py::A::test_x', 'slow.pyx::test_y'] };
  const files = madeUpTask(idOf('a', repository), lists);
  files.task.digest = digest || taskDigest(files);
  const dir = await madeUpDataset([files]);
  writeFileSync(join(dir, 'curation.yaml'), YAML);
  const task = await (await openDataset(dir)).task(files.task.id);
  return { dir, files, task };
}

test('readers see the task without the tests and with a digest to match; writers see it as stored', async () => {
  const { dir, files, task } = await quarantined(['t.py::test_now[0]', 't.py::test_nowhere']);
  expect(task).toMatchObject({
    fail_to_pass: ['t.py::test_nowhere'],
    pass_to_pass: ['slow.pyx::test_y'],
    excluded: [{ test: 't.py::test_now[0]', reason: 'quarantined by a curator: midnight' }],
    digest: taskDigest({ ...files, task }),
  });
  expect(await (await openDataset(dir)).summaries()).toMatchObject([
    { tests: { fail_to_pass: 1, pass_to_pass: 1 } },
  ]);
  expect(await (await createDataset(dir)).tasks()).toEqual([files.task]);
  const hidden = ['slow.py::b', 'b.py::b'];
  const other = { ...task, excluded: [], pass_to_pass: hidden, hidden_pass_to_pass: hidden };
  expect(applyQuarantine(other, await readCuration(dir)).excluded).toEqual([
    { test: 'slow.py::b', reason: 'quarantined by a curator' },
  ]);
});

test('a task is never left with no test to fail', async () => {
  const { task } = await quarantined(['t.py::test_now']);
  expect(task).toMatchObject({ fail_to_pass: ['t.py::test_now'], flags: ['only-flaky-tests'] });
});

test('an entry may be spelt as a shell would, and one that matches nothing is pointed out', async () => {
  const tests = ['a/t.py::one', 'a/t.py::two', 'b/c/t.py::x', 'bb/t.py::x'];
  const dir = await madeUpDataset([madeUpTask(idOf('a', 'shapes'), { fail_to_pass: tests })]);
  const entries = ['./a/t.py::one', 'a\\t.py::two', 'b/', 'bb/t.py::y'];
  writeFileSync(join(dir, 'curation.yaml'), JSON.stringify({ quarantine: { 'acme/shapes': entries } }));
  const { stdout, stderr } = await cli(['list', '--json', '--dataset', dir]);
  expect(JSON.parse(String(stdout)).tasks[0].fail_to_pass).toEqual(['bb/t.py::x']);
  expect(stderr).toMatch(/match no test of any task.*:\n {2}acme\/shapes: bb\/t.py::y$/);
});

test('a wrong digest is not mended', async () => {
  expect((await quarantined(['t.py::test_a'], { digest: 'wrong' })).task.digest).toBe('wrong');
});

test('other repositories keep their tests', async () => {
  const { files, task } = await quarantined(['t.py::test_now'], { repository: 'other' });
  expect(task).toEqual(files.task);
});
