import { expect, test } from 'vitest';
import { answerSchema, entriesOf } from '../../../pipeline/author/answer.js';
import { showNotes, showPatches } from '../../../pipeline/author/briefing.js';
import { findFaults } from '../../../pipeline/author/faults.js';
import { gatherMaterial } from '../../../pipeline/author/material.js';
import { composeStatement } from '../../../pipeline/statement/compose.js';
import type { Draft } from '../../../pipeline/statement/facts/draft.js';
import { textFile } from '../../../tree/tree.js';
import { taskFiles } from '../../support/stored-task.js';

const [SPACES, EMPTY] = ['tests/test_slug.py::test_spaces', 'tests/test_slug.py::test_empty'];
const CASES = [`${SPACES}[one]`, `${SPACES}[two]`];
const IMPORTS = '```pycon\n>>> from web import slug\n```';
const EXAMPLE = "```pycon\n>>> slug('Old Oak')\n'old-oak'\n```";

const diff = (path: string, ...lines: string[]) =>
  `diff --git a/${path} b/${path}\n${lines.map((line) => `+${line}\n`).join('')}`;

const fact = (kind: Draft['kind'], section: Draft['section'], text: string, more = {}): Draft => ({
  ...{ kind, section, text, level: 'fuzzy-3', symbols: ['slug'], tests: [] },
  ...more,
});

const { facts, specs } = composeStatement('Add slug', [
  fact('purpose', 'request', 'Please add `slug`.', { level: 'fuzzy-1' }),
  fact('signature', 'interface', '```python\ndef slug(title): ...\n```', { level: 'fuzzy-2' }),
  fact('example', 'examples', IMPORTS, { symbols: [] }),
  fact('example', 'examples', EXAMPLE, { tests: CASES, isSample: true }),
]);
const stored = taskFiles('slug.lv1');
const unstated = [{ definition: 'web.py::slug', lines: ['web.py:2'], tests: [EMPTY] }];
const material = gatherMaterial(
  {
    ...{ ...stored, facts, specs },
    task: {
      ...stored.task,
      fail_to_pass: [...CASES, EMPTY],
      gates: { literals: { status: 'passed', literals: ['no title'], unstated } },
    },
    goldPatch: Buffer.from(diff('web.py', 'raise ValueError("no title")')),
    testsPatch: Buffer.from(
      diff('tests/data.txt', 'x'.repeat(200_000)) +
        diff(
          'tests/test_slug.py',
          'assert slug("Old Oak") == "old-oak"',
          'assert slug( "Big Elm" ) == "big-elm"',
          'with patch("web.clock.now"), patch("web.clock.zone"), raises(ValueError, match="no title"):',
          'assert "DRAFT" != "FINAL"',
        ),
    ),
  },
  {
    workspace: new Map([['states.py', textFile('STATES = ["DRAFT", "FINAL"]')]]),
    withTests: new Map(),
    solved: new Map([['web.py', textFile('if not title:\r\n    raise ValueError("no title")\r\n')]]),
  },
);

const REQUEST = { section: 'request', level: 'fuzzy-1', text: 'Pages need addresses.' };
const rule = (text: string, more = {}) => ({
  section: 'behaviour',
  level: 'full',
  text,
  tests: ['t1', 't2'],
  ...more,
});

function read(given: object[], title = 'Make slugs') {
  const answer = answerSchema.parse({ title, facts: given });
  const entries = entriesOf(answer, material);
  return { entries, faults: findFaults(answer, entries, material).map(({ message }) => message) };
}

test('the writer is shown the graded tests, the unstated lines and the literals, and data cannot crowd the tests out', () => {
  const notes = showNotes(material);
  expect(notes).toContain(`t1: ${SPACES} (2 cases)\nt2: ${EMPTY}`);
  expect(notes).toContain('In web.py::slug, checked by t2:\n```\nraise ValueError("no title")\n```');
  expect(notes).toContain('\n"no title"');
  expect(notes).toContain('<fact id="f2" kind="signature" about="slug" always included>');
  expect(showPatches(material)).toContain('Big Elm');
  expect(showPatches(material).length).toBeLessThan(10_000);
});

test('signatures always stay, and a kept example brings its imports and stays a sample', () => {
  const texts = (given: object[]) => read(given).entries.map(({ text }) => text);
  expect(texts([REQUEST, { keep: 'f2', level: 'full' }])).toEqual([REQUEST.text, facts[1]?.text]);
  expect(read([{ keep: 'f4', level: 'fuzzy-2' }]).entries.slice(1)).toMatchObject([
    { text: IMPORTS, level: 'fuzzy-2' },
    { text: EXAMPLE, level: 'fuzzy-2', isSample: true, tests: CASES },
  ]);
});

test('a written fact gets the cases of its tests, and no symbol that the statement lacks', () => {
  const { entries, faults } = read([
    REQUEST,
    rule('- One.\r\n', { about: ['_strip'], topic: ' Word\ngaps ' }),
  ]);
  expect(faults).toEqual([]);
  expect(entries.at(-1)).toMatchObject({
    ...{ text: 'One.', isListItem: true, topic: 'Word gaps' },
    ...{ symbols: ['slug'], tests: [...CASES, EMPTY] },
  });
});

test.each([
  "`slug('Red Ash')` gives `red-ash`.",
  '`slug("Old Oak")` gives `old-oak`.',
  'It reads `web.clock.now` and `web.clock.zone`, and raises `ValueError("no title")`.',
  'A page is `DRAFT` or `FINAL`.',
  'It prints:\n\n```text\n# Title\n```',
])('the fact %j is accepted', (text) => {
  expect(read([REQUEST, rule(text)]).faults).toEqual([]);
});

test.each<[object, string]>([
  [rule("`slug('Big Elm')` has a dash."), 'a call from a hidden test'],
  [rule('`"Big Elm"` becomes `big-elm`.'), "a hidden test's values"],
  [rule("```pycon\n>>> slug('a b')\n'a-b'\n```"), 'interactive session'],
  [rule('One.\n\n## Interface'), 'heading'],
  [rule('```text\nOne.'), 'never closed'],
  [rule('- '), 'no text'],
  [rule('In \u001b[31mred.'), 'control character'],
  [rule('One.', { level: 'fuzzy-1' }), 'Only the request'],
  [rule('One.', { tests: ['t1'] }), `lists t2 (${EMPTY})`],
  [rule('One.', { section: 'request' }), 'No fact outside the request lists t1'],
  [rule('One.', { tests: ['t1', 't2', 't9'] }), 'the id t9'],
])('the fact %j is refused', (given, cause) => {
  expect(read([REQUEST, given]).faults).toEqual([expect.stringContaining(cause)]);
});

test('an answer needs a title, a request and known ids', () => {
  expect(read([rule('One.'), { keep: 'f99', level: 'full' }], ' ').faults).toEqual([
    expect.stringContaining('No generated fact'),
    expect.stringContaining('title'),
    expect.stringContaining('would ask for nothing'),
  ]);
});
