import fc from 'fast-check';
import { expect, test } from 'vitest';
import { packagePath } from '../../../base/locations.js';
import { openStoredDataset } from '../../../dataset/read/dataset.js';
import { SPEC_LEVELS } from '../../../dataset/schema/fact.js';
import { matchParts } from '../../../pipeline/revise/match-parts.js';
import { type Part, partsOf } from '../../../pipeline/revise/passages.js';
import { readDraft } from '../../../pipeline/revise/read-draft.js';
import { writeDraft } from '../../../pipeline/revise/write-draft.js';
import { composeStatement, type TaskStatement } from '../../../pipeline/statement/compose.js';

const release = await openStoredDataset(packagePath('test', 'compatibility', 'release', 'dataset'));
const schedule = await release.taskFiles(await release.task('examples__kitty.78167357.Schedule'));
const { task } = schedule;
const parts = partsOf(schedule, task.id);
const draft = writeDraft(task.id, task.title, parts);

function statementOf(text: string, known: readonly Part[] = parts): TaskStatement {
  const { title, passages } = readDraft(text, 'draft.md');
  return composeStatement(title, matchParts(passages, known, task));
}

const factWith = ({ facts }: Pick<typeof schedule, 'facts'>, words: string) =>
  facts.find(({ text }) => text.includes(words));

test('an unedited draft of a task of the first release gives the same statements and facts', async () => {
  const tasks = await release.tasks();
  expect(tasks).toHaveLength(3);
  for (const each of tasks) {
    const files = await release.taskFiles(each);
    const known = partsOf(files, each.id);
    const { title, specs, facts } = statementOf(writeDraft(each.id, each.title, known), known);
    expect({ title, specs }).toEqual({ title: each.title, specs: files.specs });
    expect(facts).toHaveLength(files.facts.length);
    for (const { id: _, documented: __, ...fact } of files.facts)
      expect(facts).toContainEqual(expect.objectContaining(fact));
  }
});

test('any text comes back from a draft as it was, even one that looks like the markup', () => {
  const line = fc.constantFrom(
    ...['words', 'spaces  ', '', '  indented', '- item', '## Errors', '# Title', '```', '~~~~', '[full] x'],
    ...['[end]', '\\[end]', '[full: begin]', '<!-- note', '-->', '| a |', '[link](x)', '(aside)', ': colon'],
  );
  const part = fc.record({
    text: fc.array(line, { maxLength: 5 }).map((lines) => lines.join('\n')),
    level: fc.constantFrom(...SPEC_LEVELS),
    section: fc.constantFrom('request', 'behaviour'),
    topic: fc.constantFrom(undefined, '`a`', '`b`'),
    isListItem: fc.boolean(),
  });
  const distinct = fc.uniqueArray(
    part.filter(({ text }) => text.trim() !== ''),
    { selector: ({ text }) => text.replace(/\s/g, ''), maxLength: 4 },
  );
  fc.assert(
    fc.property(distinct, (some) => {
      const known = some.map((each): Part => ({ ...each, kind: 'behaviour', symbols: [], tests: [] }));
      const title = 'Add _private_ and snake_case';
      expect(statementOf(writeDraft(task.id, title, known), known).specs).toEqual(
        composeStatement(title, known).specs,
      );
    }),
    { numRuns: 500 },
  );
});

test.each([
  ['CRLF', draft.replaceAll('\n', '\r\n')],
  ['trailing spaces', draft.replaceAll('\n', '  \n')],
  ['no final newline', draft.trimEnd()],
  ['other bullets', draft.replace(/^- /gm, '* ')],
  ['escaped marks', draft.replace(/\[(full|fuzzy-\d)\]/g, '\\[$1\\]')],
  ['a blank line below each mark', draft.replace(/^\[(full|fuzzy-\d)\]$/gm, '$&\n')],
  ['an American heading', draft.replace('## Behaviour', '## behavior')],
  ['a comment', draft.replace('## Errors', '<!-- check\nthis -->\n## Errors')],
  [
    'the closing section',
    `${draft}\n${schedule.specs.full?.slice(schedule.specs.full.indexOf('## Done when'))}`,
  ],
])('a draft with %s says the same', (_, text) => {
  expect(statementOf(text).specs).toEqual(schedule.specs);
});

test('a mark moves a part to that level and all fuller ones, and a part without one is only in full', () => {
  const { specs } = statementOf(
    `${draft.replace('[fuzzy-3] Raises', '[fuzzy-2] Raises')}\n## Notes\n\nKeep it small.\n\n[fuzzy-1] Thanks!\n`,
  );
  const levelsWith = (words: string) => SPEC_LEVELS.filter((level) => specs[level].includes(words));
  expect(levelsWith('- Raises `KittyError`')).toEqual(['fuzzy-2', 'fuzzy-3', 'full']);
  expect(levelsWith('Keep it small.')).toEqual(['full']);
  expect(specs['fuzzy-1']).toContain('## Notes\n\nThanks!\n\n## Done when');
  expect(partsOf(statementOf(`${draft}\n## Notes\n\nThanks!\n`), task.id).at(-1)).toMatchObject({
    heading: '## Notes',
  });
});

test('an edited part keeps its kind and tests, and a new one takes those of its topic or its names', () => {
  const edited = statementOf(
    draft
      .replace('or its count is zero', 'or counts to nothing')
      .replace('### `Schedule.post`\n', '$&\n- Doing it twice is harmless.\n')
      .replace('## Where it goes', 'Mind leap years.\n\n$&')
      .replace('## Errors\n', '$&\n- `post` passes on what the ledger raises.\n- Nothing else fails.\n'),
  );
  const { kind, symbols, tests } = factWith(schedule, 'or its count is zero') ?? {};
  expect(factWith(edited, 'counts to nothing')).toMatchObject({ kind, symbols, tests });
  const ofPost = { symbols: ['Schedule.post'], tests: [expect.stringContaining('test_posting_twice')] };
  expect(factWith(edited, 'harmless')).toMatchObject({ kind: 'behaviour', ...ofPost });
  expect(factWith(edited, 'leap years')).toMatchObject({ kind: 'behaviour', level: 'full' });
  expect(factWith(edited, 'passes on')).toMatchObject({ kind: 'error', ...ofPost });
  expect(factWith(edited, 'Nothing else')).toMatchObject({ symbols: ['Schedule'], tests: task.fail_to_pass });
});

test.each([
  ['# T\n\n[fuzzy-4] Words', 'draft.md:3: [fuzzy-4] is not a mark'],
  ['# T\n\n- [full: start] Words', 'draft.md:3: [full: start] is not a mark'],
  ['# T\n\n[full]\n```\ncode', 'draft.md:4: this code block has no ```'],
  ['# T\n[full: begin]\nWords', 'draft.md:2: this part has no line [end]'],
  ['# T\n\nWords\n[end]', 'draft.md:4: this [end] has no mark'],
  ['# T\n<!-- note', 'draft.md:2: this comment has no "-->"'],
  ['# T\n\n# U', 'draft.md:3: this is a second title'],
  ['# T\n\n##', 'draft.md:3: this heading is empty'],
  ['# T\n<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs', 'draft.md:2: a merge conflict'],
  ['', 'draft.md:1: the statement has no title'],
])('a mistake in the form of %j is named with its line', (text, message) => {
  expect(() => readDraft(text, 'draft.md')).toThrow(message);
});
