import { beforeAll, expect, test } from 'vitest';
import { cli } from '../support/cli.js';
import { type Carved, carve, taskContents } from '../support/extraction.js';
import { DISCOUNT, DISCOUNT_TESTS, repositoryOf, shop } from '../support/shop.js';

const plain = Array.from({ length: 170 }, (_, index) => `def test_${index}(): ...\n`).join('');

const awkward = `import os, pathlib
import pytest
from shop import prices

def test_passes_once():
    flag = pathlib.Path.home() / "ran"
    assert prices.discounted(10, 10) == 9 and not flag.exists()
    flag.touch()

def test_needs_another_file():
    assert prices.discounted(10, 10) == 9 and os.environ["PREPARED"]

@pytest.mark.parametrize("path", [os.getcwd()])
def test_named_by_its_path(path):
    assert prices.discounted(10, 10) == 9
`;

let carved: Carved;
beforeAll(async () => {
  const repo = await repositoryOf({
    ...shop,
    'tests/test_a.py': 'import os\n\ndef test_prepares():\n    os.environ["PREPARED"] = "1"\n',
    ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((number) => [`tests/test_b${number}.py`, plain])),
    'tests/test_z.py': awkward,
  });
  carved = await carve(repo, DISCOUNT, ['--jobs', '2']);
});

test('no test is graded that needs another, a fresh sandbox or a certain path', () => {
  expect(carved.task.fail_to_pass).toEqual(DISCOUNT_TESTS);
  expect(carved.task.pass_to_pass.filter((id) => id.includes('test_z'))).toEqual([]);
  expect(carved.task.excluded).toHaveLength(3);
});

test('the task says how much of the suite guards it', async () => {
  const { stdout } = await cli(['show', carved.task.id, '--dataset', carved.dataset]);
  expect(stdout).toContain("100 of the workspace's 1,022 stable tests (9.8%)");
});

test('one job and no shards give the same task', async () => {
  const whole = await carve(carved.repo, DISCOUNT, ['--jobs', '1'], { env: { FEATCARVE_SHARDS: '0' } });
  const graded = async ({ dataset }: Carved) =>
    (await taskContents(dataset)).map(({ id, digest }) => [id, digest]);
  expect(await graded(whole)).toEqual(await graded(carved));
});
