import { describe, expect, test } from 'vitest';
import { codebaseOf } from '../../../extractors/python/codebase.js';
import { findViolations, judgeBlackBox } from '../../../pipeline/gates/black-box.js';
import { findSecrets, type Secrets, storedSecrets } from '../../../pipeline/gates/secrets.js';
import { projectOf } from '../../extractors/python/edit/project.js';
import { treeOf } from '../../support/git-fixtures.js';

const SOURCE = `import re

import requests

_UNITS = {"day": 1, "week": 7}


def _shift(start, number, unit):
    """The day that lies a number of units after another."""
    # Leap years are why we count in months here.
    return add_months(start, number * 12 if unit == "year" else number)


class Schedule:
    def __init__(self, every, limit=lambda size: size * 2):
        """Repeats every so often, as in \`2 weeks\`. It holds \`limit * 2\` at most."""
        match = re.fullmatch(r"(\\d+) (\\w+)", every)
        if not every or len(every.split()) > 2:
            raise ValueError(f"{every!r} is not an interval")
        size = limit * 2
        self.size = size
        self._cache = {}

    def post(self, ledger, until, width):
        found = [entry for entry in ledger if entry.day <= until]
        last_seen = max(
            found,
            key=by_day,
        )
        expense = make(last_seen, width - 1)
        if not found or until is None:
            requests.post("https://example.com/empty", timeout=5)
        ledger.add(expense)  # nothing is due before the start
        return (until or today()) > last_seen


@app.route("/bills/<int:bill_id>", methods=["GET"])
def show(bill_id):
    parser = ArgumentParser()
    parser.add_argument("--only", type=lambda text: text.split(","), default=[])
    total = sum(bill.cents * bill.count for bill in load(bill_id))
    return {"total": total}
`;
const FENCE = '```';
const INTERFACE = ['Schedule', 'Schedule.__init__', 'Schedule.post', 'show'];

const solved = treeOf({
  'bills.py': SOURCE,
  'tests/test_bills.py': 'def test_nothing_is_due_before_the_start():\n    pass\n',
});
const codebase = codebaseOf(projectOf(solved), solved, []);
const removed = [...codebase.definitions.values()]
  .filter(({ role }) => role === 'source')
  .map(({ file, name }) => ({ file, name, interface: INTERFACE.includes(name) }));

function secrets(privateNames: string[] = [], workspace = {}): Secrets {
  return findSecrets({ codebase, removed, workspace: treeOf(workspace), privateNames });
}
const block = (label: string, ...lines: string[]): string => [`${FENCE}${label}`, ...lines, FENCE].join('\n');

describe('refuses', () => {
  test.each([
    ['a local on its own', 'It stops when `found`.', 'local', 'found'],
    ['a local in prose that is no English', 'Keep last\\_seen up to date.', 'local', 'last_seen'],
    ["a helper's parameter in a comparison", "When `'week' == unit`.", 'local', 'unit'],
    ["a local in a template's field", "Prints `f'at {last_seen}'`.", 'local', 'last_seen'],
    ['a helper', 'Call `_shift()` for it.', 'private', '_shift'],
    ['a private constant', 'See _UNITS.', 'private', '_UNITS'],
    ['a private attribute', 'Sets `self._cache`.', 'private', '_cache'],
    ['a helper in a session', block('pycon', '>>> _shift(1, 2, 3)'), 'private', '_shift'],
    ['a short condition on a local', "When `unit=='year'`.", 'expression', "unit=='year'"],
    ['the same without backticks', 'It’s so when unit == “year”.', 'expression', 'unit == "year"'],
    [
      'a long condition on parameters',
      'If `len( every.split() )>2`.',
      'expression',
      'len( every.split() )>2',
    ],
    ['a short computation', 'Passes on `width - 1`.', 'expression', 'width - 1'],
    ['a call that was on several lines', '`max(found, key=by_day)`', 'expression', 'max(found, key=by_day)'],
    [
      'a long condition that is put together from short ones',
      'When `(until or today()) > date.min`.',
      'expression',
      '(until or today()) > date.min',
    ],
    [
      'a line of the body as a block',
      block('python', 'found = [entry for entry in ledger if entry.day <= until]'),
      'expression',
      '[entry for entry in ledger if entry.day <= until]',
    ],
    [
      'a comment',
      'Note: leap years are why\nwe count in months here',
      'comment',
      'leap years are why we count in months',
    ],
  ])('%s', (_, markdown, kind, text) => {
    expect(findViolations(secrets(), markdown)).toMatchObject([
      { kind, text, message: expect.stringContaining(text) },
    ]);
  });

  test('a body that is dressed as a session', () => {
    const session = block(
      'pycon',
      '>>> found = [entry for entry in ledger if entry.day <= until]',
      '>>> last_seen = max(found, key=by_day)',
      '>>> expense = make(last_seen, width - 1)',
    );
    expect(findViolations(secrets(), session).map(({ line }) => line)).toEqual([2, 3, 4]);
  });
});

test.each([
  [
    "English that has a local's name",
    'If no match is found, the unit (a number) is not found; width - 1 is the size.',
  ],
  ['the interface', codebase.declare(INTERFACE.map((name) => `bills.py::${name}`))],
  ['a registration', 'It is registered by `@app.route("/bills/<int:bill_id>", methods=["GET"])`.'],
  ['an option', '`parser.add_argument("--only", type=lambda text: text.split(","), default=[])`'],
  ['parameters, attributes and keys', '`every`, `until`, `size`, `day` and `total`'],
  ['a short condition on a parameter', 'When `until is None`, or `not every`.'],
  ['a message template', "Raises `ValueError(f'{every!r} is not an interval')`."],
  ['a table and a pattern', "`{'day': 1, 'week': 7}` and `(\\d+) (\\w+)`"],
  ['a call on a collaborator', "Calls `requests.post('https://example.com/empty', timeout=5)`."],
  ['docstrings', 'It holds `limit * 2` at most. The day that lies a number of units after another.'],
  ["a test's name that a comment has too", 'Nothing is due before the start.'],
  ['output', block('console', '$ bills show', 'last_seen: 3')],
  [
    'a session with its own variables',
    block(
      'pycon',
      '>>> expense, last_seen = pair()',
      '>>> ledger.add(expense)',
      '>>> last_seen == 1',
      'True',
    ),
  ],
  ['an example without prompts', block('python', 'expense = Expense(1)', 'ledger.add(expense)')],
])('accepts %s', (_, markdown) => {
  expect(findViolations(secrets(), markdown)).toEqual([]);
});

test("accepts what the workspace's documentation shows", () => {
  const workspace = { 'README.md': 'Then call `ledger.add(expense)`.' };
  expect(findViolations(secrets(), '`ledger.add(expense)`')).toHaveLength(1);
  expect(findViolations(secrets([], workspace), '`ledger.add(expense)`')).toEqual([]);
});

test('accepts the private names that tests use, also once the task is stored', () => {
  const specs = { full: 'Tests use `_cache`, so keep that name.' };
  const gate = judgeBlackBox(secrets(['_cache']), specs);
  expect(gate.status).toBe('passed');
  const stored = storedSecrets({ removed, gates: { black_box: gate } }, codebase, new Map());
  expect(judgeBlackBox(stored, specs)).toEqual(gate);
});

test('the verdict names the statement and the line, and says what to do', () => {
  const full = `\uFEFF# Bills\r\n\r\n${block('python', 'x = 1').replaceAll('\n', '\r\n')}\r\n\r\n- When \`unit == 'year'\`.\r\n`;
  expect(judgeBlackBox(secrets(), { 'fuzzy-1': '# Bills', full })).toMatchObject({
    status: 'failed',
    summary:
      "specs/full.md, line 7: `unit == 'year'` is code from `_shift`, with its variable `unit`. Say what a caller gives and gets instead, in words or with an example.",
    violations: [{ level: 'full', line: 7 }],
  });
});
