import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Report } from '../../evaluation/run/report.js';
import { cliJson, newFolder } from '../support/cli.js';
import { carve } from '../support/extraction.js';
import { repositoryOf, shop } from '../support/shop.js';

const source = `class Counted:
    def __init__(self):
        self.asked = 0

    def __eq__(self, other):
        return self._note(other)

    def _note(self, other):
        self.asked += 1
        return other == 1
`;

const tests = `from shop.counted import Counted


def test_it_counts():
    counted = Counted()
    assert counted == 1
    assert counted.asked == 1


def test_it_differs():
    assert (Counted() == 2) is False


def test_it_is_new():
    assert Counted().asked == 0
`;

test("the guard's own questions use up no snapshot, and count for no matcher", async () => {
  const repo = await repositoryOf({
    ...shop,
    'requirements.txt': 'syrupy\n',
    'shop/counted.py': source,
    'tests/test_counted.py': tests,
    'tests/test_menu.py':
      'def test_menu(snapshot, recwarn):\n    assert ["tea"] == snapshot\n    assert not recwarn\n',
    'tests/__snapshots__/test_menu.ambr':
      "# serializer version: 1\n# name: test_menu\n  list([\n    'tea',\n  ])\n# ---\n",
  });
  const { dataset, task } = await carve(repo, 'shop/counted.py');
  expect(task.pass_to_pass).toContain('tests/test_menu.py::test_menu');

  const out = newFolder();
  const { results } = await cliJson<Report>(['eval', '-p', 'gold', '--dataset', dataset, '--out', out]);
  expect(results).toMatchObject([{ status: 'resolved' }]);
  expect(await readFile(join(out, 'attempts', task.id, '1', 'tests.log'), 'utf8')).not.toContain('KeyError');
});
