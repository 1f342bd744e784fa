import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { mergeDatasets } from '../../../dataset/write/merge.js';
import { resetStatement } from '../../../dataset/write/reset-statement.js';
import { openDataset, type Task } from '../../../index.js';
import { draftOf } from '../../../pipeline/revise/curator.js';
import { readTree } from '../../../tree/disk.js';
import { hashTree } from '../../../tree/tree.js';
import { cli, newFolder } from '../../support/cli.js';
import { type Carved, carve } from '../../support/extraction.js';
import { commitFiles } from '../../support/git-fixtures.js';
import { DISCOUNT, repositoryOf, shop } from '../../support/shop.js';

const BODY = `    if percent > 100:
        raise ValueError("nobody pays you to shop")
    remaining_share = 100 - percent
    scaled = price * remaining_share
    return scaled // 100
`;
const PRICES = shop['shop/prices.py'].replace(/ {4}remaining = [\s\S]*/, BODY);
const TESTS = `import pytest
${shop['tests/test_discounts.py']}

def test_too_much():
    with pytest.raises(ValueError, match="nobody pays you to shop"):
        prices.discounted(1, 101)
`;
const SENTENCE = 'Our customers ask for it daily.';

let generated: Carved;
/** A copy of the generated dataset, with `SENTENCE` in the statement. */
let revised: string;
let id: string;
let draft: string;

function copyOf(dataset: string): string {
  const copy = join(newFolder(), 'dataset');
  cpSync(dataset, copy, { recursive: true });
  return copy;
}

function revise(dataset: string, content: string | Buffer, ...flags: string[]): ReturnType<typeof cli> {
  const cwd = newFolder();
  writeFileSync(join(cwd, 'draft.md'), content);
  return cli(['revise', id, '--from', 'draft.md', '--dataset', dataset, ...flags], { cwd });
}

const saying = (words: string): string =>
  draft.replace(/^# .*\n/m, `# Add discounts\n\n[fuzzy-2] ${words}\n`);
const contentOf = async (dataset: string): Promise<string> => hashTree(await readTree(dataset));
const taskIn = async (dataset: string): Promise<Task> => (await openDataset(dataset)).task(id);
const specOf = (dataset: string, task: string, level = 'full'): string =>
  readFileSync(join(dataset, 'tasks', task, 'specs', `${level}.md`), 'utf8');

beforeAll(async () => {
  const repo = await repositoryOf({ ...shop, 'shop/prices.py': PRICES, 'tests/test_discounts.py': TESTS });
  generated = await carve(repo, DISCOUNT);
  id = generated.task.id;
  const file = join(newFolder(), 'draft.md');
  await cli(['draft', id, '--out', file, '--dataset', generated.dataset]);
  draft = readFileSync(file, 'utf8');

  revised = copyOf(generated.dataset);
  // As Windows PowerShell saves it.
  const saved = Buffer.from(`\uFEFF${saying(SENTENCE).replaceAll('\n', '\r\n')}`, 'utf16le');
  const { exitCode, stderr } = await revise(revised, saved);
  expect(exitCode, stderr).toBe(0);
});

test('a revision changes the statements, the digest and the writer, and a reset restores every byte', async () => {
  const task = await taskIn(revised);
  expect(generated.task.statement_by).toBe('generated');
  expect(task).toMatchObject({
    title: 'Add discounts',
    statement_by: 'curator',
    flags: generated.task.flags,
  });
  expect(task.digest).not.toBe(generated.task.digest);
  expect(specOf(revised, id, 'fuzzy-1')).not.toContain(SENTENCE);
  expect(specOf(revised, id, 'fuzzy-2')).toContain(SENTENCE);
  expect((await cli(['show', id, '--dataset', revised])).stdout).toMatch(/Statement +revised by a curator/);

  const dataset = copyOf(revised);
  expect((await cli(['revise', id, '--reset', '--dataset', dataset])).exitCode).toBe(0);
  expect(await contentOf(dataset)).toBe(await contentOf(generated.dataset));
});

test('a refusal names each gate and line, changes nothing, and exits with 1', async () => {
  const dataset = copyOf(generated.dataset);
  const text = `${saying('It works out `remaining_share` first.')}\n\`\`\`\n${BODY}\`\`\`\n`;
  const lineWith = (words: string): number => text.split('\n').findIndex((line) => line.includes(words)) + 1;
  const leaking = await revise(dataset, text);
  expect(leaking.exitCode).toBe(1);
  expect(leaking.stderr).toContain(`draft.md:${lineWith('works out')}: black_box: \`remaining_share\``);
  expect(leaking.stderr).toContain(
    `draft.md:${text.split('\n').indexOf('    if percent > 100:') + 1}: leak: `,
  );

  const vague = await revise(dataset, draft.replaceAll('nobody pays you to shop', 'too much'), '--json');
  const { status, problems } = JSON.parse(vague.stdout);
  expect([vague.exitCode, status]).toEqual([1, 'refused']);
  expect(problems).toMatchObject([{ gate: 'literals', message: expect.stringContaining('nobody pays') }]);
  expect(draft.split('\n')[problems[0].line - 1]).toContain('nobody pays');
  expect(await contentOf(dataset)).toBe(await contentOf(generated.dataset));
});

test('an unedited draft changes nothing, and draft does not overwrite edits', async () => {
  const dataset = copyOf(generated.dataset);
  expect(JSON.parse((await revise(dataset, draft, '--json')).stdout).status).toBe('unchanged');
  expect(await contentOf(dataset)).toBe(await contentOf(generated.dataset));

  const file = join(newFolder(), 'draft.md');
  writeFileSync(file, 'Edits');
  expect((await cli(['draft', id, '--out', file, '--dataset', dataset])).exitCode).toBe(2);
  expect(readFileSync(file, 'utf8')).toBe('Edits');
});

test('a merge keeps a revision in either order, and refuses two that differ', async () => {
  for (const inputs of [
    [revised, generated.dataset],
    [generated.dataset, revised],
  ]) {
    const { dataset } = await mergeDatasets({ inputs, out: newFolder() });
    expect(await taskIn(dataset)).toEqual(await taskIn(revised));
    await resetStatement(dataset, id);
    expect(await taskIn(dataset)).toEqual(generated.task);
  }

  const terse = copyOf(generated.dataset);
  await revise(
    terse,
    '# Discounts\n\n[fuzzy-1] Add `discounted`, with `nobody pays you to shop` above 100.\n',
  );
  expect((await taskIn(terse)).flags).toContain('thin-spec');
  expect(readFileSync(join(terse, 'splits', 'lite.txt'), 'utf8')).toBe('');
  const both = { inputs: [revised, terse], out: newFolder() };
  await expect(mergeDatasets(both)).rejects.toThrow(/The revised statement of .* differs/);
  expect(await taskIn((await mergeDatasets({ ...both, force: true })).dataset)).toEqual(await taskIn(terse));
});

test('a revision outlives extractions and later commits, until the feature changes', async () => {
  const { repo } = generated;
  // The stored extraction is whole, but a revision has arrived since.
  const out = copyOf(generated.dataset);
  cpSync(join(revised, 'revisions'), join(out, 'revisions'), { recursive: true });
  expect((await carve(repo, DISCOUNT, [], { out })).task).toEqual(await taskIn(revised));
  const again = await cli([
    'extract',
    '--json',
    '--levels',
    '1',
    '--mutants',
    '0',
    '--feature',
    DISCOUNT,
    '--repo',
    repo,
    '--out',
    out,
  ]);
  expect(JSON.parse(again.stdout).repositories).toMatchObject([
    { unchanged: true, tasks: [{ statement_by: 'curator' }] },
  ]);

  await commitFiles(repo, { 'shop/prices.py': `CURRENCY = "EUR"\n\n\n${PRICES}` });
  const moved = await carve(repo, DISCOUNT, ['--update', '--prune'], { out });
  expect(existsSync(join(out, 'tasks', id))).toBe(false);
  expect(moved.task.statement_by).toBe('curator');
  expect(specOf(out, moved.task.id)).toBe(specOf(revised, id));

  await commitFiles(repo, { 'shop/prices.py': PRICES.replace('scaled // 100', 'int(scaled / 100)') });
  const changed = await carve(repo, DISCOUNT, ['--update', '--prune'], { out });
  expect(changed.task.statement_by).toBe('generated');
  expect(changed.stderr).toContain('is kept but not applied');
  expect((await draftOf({ dataset: out, id: changed.task.id, kept: true })).text).toContain(SENTENCE);
  expect(await resetStatement(out, changed.task.id)).toMatchObject({ reset: [], forgotten: 1 });
});
