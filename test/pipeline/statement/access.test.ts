import { beforeAll, expect, test } from 'vitest';
import { openDataset, type TaskFiles } from '../../../index.js';
import { carve } from '../../support/extraction.js';
import { repositoryOf, shop } from '../../support/shop.js';

// A class that has no docstring, and that users reach only through an option.

const SOURCE = `class Shouter:
    def __init__(self, keep_marks=False):
        self.keep_marks = keep_marks
        self.tally = len(str(keep_marks))

    def run(self, text):
        if text.startswith("#"):
            text = text[1:]
        if not self.keep_marks:
            text = text.replace("?", "")
        return text.upper()
`;
const CALLER = `from shop import shouter


def label(text, shout=False, keep_marks=False):
    if shout:
        return build(keep_marks).run(text)
    return text


def build(keep_marks):
    return shouter.Shouter(keep_marks)
`;
const TESTS = `import pytest

from shop.label import build, label


def test_quiet():
    assert label("tea") == "tea"


def test_shouter_hash_sign():
    assert label("#tea", shout=True) == "TEA"


def test_shouter_plain_words():
    assert label("strawberry jam?", shout=True) == "STRAWBERRY JAM"


def test_shouter_question_mark():
    assert label("#egg?", shout=True, keep_marks=True) == "EGG?"


# No example can be made of it.
@pytest.mark.parametrize("given", [iter([])])
def test_shouter_tally(request, given):
    assert build(not (request and given)).tally == 5
`;
const GUIDE = `Options
=======

\`\`shout\`\`
  If \`\`True\`\` the label is in capitals.

\`\`keep_marks\`\`
  Leaves the punctuation as it is.

\`\`colour\`\`
  The colour of the paper.
`;
const CHANGELOG = `* With shout, a question is followed by \`0\` marks (#12, reported by Ada).
* Fixed: a question crashes shout.
* With shout, umlauts work.
* With shout, a question is mumbled if \`quiet=True\` is given.
* With shout, a question has <b> tags.

Bug fixes:

* With shout, a question crashes.
`;

let files: TaskFiles;

beforeAll(async () => {
  const repo = await repositoryOf({
    ...shop,
    ...{ 'shop/shouter.py': SOURCE, 'shop/label.py': CALLER, 'tests/test_shouter.py': TESTS },
    ...{ 'docs/options.rst': GUIDE, CHANGELOG },
  });
  const { dataset, task } = await carve(repo, 'shop/shouter.py::Shouter');
  files = await (await openDataset(dataset)).taskFiles(task);
});

test('the title has the name that users know', () => {
  expect(files.task.title).toBe('Add the shout option of label');
});

test("the guide's entries say what it and its options are for", () => {
  expect(files.specs['fuzzy-1']).toContain(
    'Users reach it through `label(..., shout=True)`, of which the docs say: “If `True` the label is in capitals.”',
  );
  expect(files.specs.full).toContain('- `keep_marks`: Leaves the punctuation as it is.');
  expect(files.specs.full).not.toContain('colour');
});

test('the changelog is quoted only on a case that a test is named after', () => {
  expect(files.specs.full).toContain('  - With shout, a question is followed by `0` marks.\n');
  expect(files.specs.full).not.toMatch(/Ada|crashes|umlauts|mumbled|<b>/);
});

test('an example shows that a branch is skipped, though another runs all of its lines', () => {
  expect(files.specs.full).toMatch(/>>> label\('\w+ \w+\?', shout=True\)/);
});

test('a test that reads an attribute which nothing describes is not graded', () => {
  expect(files.task.excluded.map(({ test }) => test)).toEqual([
    'tests/test_shouter.py::test_shouter_tally[given0]',
  ]);
  expect(files.specs.full).not.toContain('tally');
});

test("a new module has its summary without credits, its program's entry, and examples under their cases' names", async () => {
  const source = `"""Counts the coins of a purse.
License: MIT
Author: The shop's staff
"""


def count(coins):
    if not coins:
        return 0
    return sum(coins)
`;
  const tests = `from shop.purse import count


def test_pc_empty_purse():
    coins = []
    assert count(coins) == 0


def test_pc_mx_rm():
    coins = [20, 50]
    assert count(coins) == 70


def test_pc_again_and_again():
    for _ in range(30):
        assert count([5]) == 5


def test_pc_program():
    import runpy

    runpy.run_module("shop", run_name="__main__")
`;
  const program = 'from shop.purse import count\n\nif __name__ == "__main__":\n    count([len("x")])\n';
  const files = { 'shop/purse.py': source, 'shop/__main__.py': program, 'tests/test_purse.py': tests };
  const { dataset, task } = await carve(await repositoryOf({ ...shop, ...files }), 'shop/purse.py');
  const { full } = (await (await openDataset(dataset)).taskFiles(task)).specs;
  expect(full).toContain('(counts the coins of a purse)');
  expect(full).toContain('When `shop/__main__.py` is run as a program, it must call `count`.');
  expect(full).toContain('Empty purse:\n\n```pycon');
  expect(full).not.toMatch(/\bMIT\b|staff|\b(pc|mx)\b|(\n\d){9}/i);
});
