import { beforeAll, describe, expect, test } from 'vitest';
import { openDataset, type TaskFiles } from '../../index.js';
import { cli } from '../support/cli.js';
import { type Carved, carve } from '../support/extraction.js';
import { repositoryOf, shop } from '../support/shop.js';
import { FAIR_TESTS, RECEIPT, receipts } from './receipts.js';

/** Three test functions that each make the same demand. */
function demanding(name: string, check: string): string {
  const tests = [1, 2, 3].map(
    (cents) => `\n\ndef test_${name}_${cents}():\n    cents = ${cents}\n    ${check}\n`,
  );
  return `from shop import receipts\n${tests.join('')}`;
}

const BY_CLASS_NAME = 'assert receipts.receipt({"tea": cents}).lower()[-6:] == "foo" + "ter"';
// The receipt is too long for an example, which would state the slogan.
const BY_TABLE = 'assert "Slogan number 7 of this" in receipts.receipt({"tea" * 300: cents * 20 + 9007})';

describe('tests that demand more than the interface', () => {
  let carved: Carved;
  let files: TaskFiles;

  beforeAll(async () => {
    const repo = await repositoryOf({
      ...shop,
      ...receipts,
      'tests/test_receipts.py': `${FAIR_TESTS}

def test_private_helper():
    assert receipts._line("tea", 150) == "tea: 1.50 coins"


def test_helper_by_a_built_name():
    receipts.receipt({"tea": 1})
    assert getattr(receipts, "_mo" + "ney")(5) == "0.05 coins"


def test_snapshot():
    assert receipts.receipt({f"item {n:02}": 1 for n in range(20)})[:399] == """\\
${Array.from({ length: 20 }, (_, n) => `item ${String(n).padStart(2, '0')}: 0.01 coins`).join('\n')}"""
`,
      'tests/test_names.py': demanding('name', BY_CLASS_NAME),
      'tests/test_slogans.py': demanding('slogan', BY_TABLE),
    });
    carved = await carve(repo, RECEIPT);
    files = await (await openDataset(carved.dataset)).taskFiles(carved.task);
  });

  const isRequired = (name: string) => carved.task.removed.find((each) => each.name === name)?.interface;
  const reasonOf = (name: string) => carved.task.excluded.find(({ test }) => test.endsWith(name))?.reason;

  test('private helpers that too many tests need are in the interface, and the task is white-box', () => {
    for (const name of ['_line', '_money']) {
      expect(isRequired(name)).toBe(true);
      expect(files.specs['fuzzy-2']).toContain(`def ${name}(`);
    }
    expect(carved.task.flags).toContain('white-box');
    expect(carved.task.fail_to_pass).toContain('tests/test_receipts.py::test_helper_by_a_built_name');
  });

  test('no other helper is named', () => {
    for (const name of ['_join', '_Footer', '_SLOGANS']) {
      expect(isRequired(name)).toBe(false);
      expect(files.specs.full).not.toContain(name);
    }
    expect(carved.task.gates.rename?.renamed).toContain('shop/receipts.py::_join');
  });

  test("an error's text is stated with what triggers it, and its fact knows the test", () => {
    const fact = files.facts.find(({ text }) => text.includes('needs at least one item'));
    expect(fact).toMatchObject({
      kind: 'error',
      text: '`receipt` raises `ValueError` with the message `a receipt needs at least one item` when `prices` is falsy.',
      tests: ['tests/test_receipts.py::test_empty'],
    });
    expect(carved.task.gates.literals?.literals).toContain('needs at least one item');
  });

  test('what cannot be stated is excluded, with the reason', () => {
    expect(reasonOf('test_name_1')).toMatch(/name of a helper/);
    expect(reasonOf('test_slogan_1')).toMatch(/Slogan number 7/);
    expect(reasonOf('test_snapshot')).toMatch(/too long to state/);
    expect(carved.task.fail_to_pass).toHaveLength(5);
  });

  test('a table that is too long to state gives the flag thin-spec', () => {
    expect(carved.task.flags).toContain('thin-spec');
    expect(carved.task.gates.literals?.thin).toMatch(/a table that is too long/);
  });

  test('verify agrees', async () => {
    expect(await cli(['verify', '--dataset', carved.dataset])).toMatchObject({ exitCode: 0 });
  });
});

test('a feature that has only snapshots for tests is flagged', async () => {
  const check = `assert receipts.receipt({"${'x'.repeat(300)}": cents})[:300] == "${'x'.repeat(300)}"`;
  const { task } = await carve(
    await repositoryOf({ ...shop, ...receipts, 'tests/test_long.py': demanding('long', check) }),
    RECEIPT,
  );
  expect(task.flags).toContain('thin-spec');
});
