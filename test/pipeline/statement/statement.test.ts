import { beforeAll, describe, expect, test } from 'vitest';
import { SPEC_LEVELS } from '../../../dataset/schema/fact.js';
import { openDataset, type TaskFiles } from '../../../index.js';
import { exampleDataset } from '../../support/example-dataset.js';
import { carve } from '../../support/extraction.js';
import { repositoryOf, shop } from '../../support/shop.js';

const functionsOf = (tests: readonly string[]) => new Set(tests.map((id) => id.replace(/\[.*/s, '')));

describe("the example's statements", () => {
  let all: TaskFiles[];

  beforeAll(async () => {
    const dataset = await openDataset(await exampleDataset());
    all = await Promise.all((await dataset.tasks()).map((task) => dataset.taskFiles(task)));
    expect(all.length).toBeGreaterThan(3);
  });

  test('each level has every line of the one before, and more', () => {
    for (const { specs } of all) {
      const levels = SPEC_LEVELS.map((level) => specs[level]?.split('\n') ?? []);
      for (const [index, lines] of levels.slice(0, -1).entries()) {
        expect(levels[index + 1]).toEqual(expect.arrayContaining(lines));
        expect(levels[index + 1]?.length).toBeGreaterThan(lines.length);
      }
    }
  });

  test('a fact stands at its level, and depends only on graded hidden tests', () => {
    for (const { task, facts, specs } of all) {
      for (const { text, level, tests } of facts) {
        expect(specs[level]).toContain(text);
        expect([...task.fail_to_pass, ...task.hidden_pass_to_pass]).toEqual(expect.arrayContaining(tests));
      }
      const shares = SPEC_LEVELS.map((level) => task.spec_coverage[level] ?? Number.NaN);
      expect(shares).toEqual(shares.toSorted());
      expect(shares[0]).toBeLessThan(1);
      expect(shares[3]).toBe(1);
    }
  });

  test('the vaguest has no signature, and the fullest has every required name and no helper', () => {
    for (const { task, specs } of all) {
      expect(specs['fuzzy-1']).not.toMatch(/\bdef /);
      for (const { name, interface: isRequired } of task.removed) {
        const word = new RegExp(`\\b${name.split('.').at(-1)}\\b`);
        if (isRequired) expect(specs.full).toMatch(word);
        else if (name.includes('_')) expect(specs.full).not.toMatch(word);
      }
    }
  });

  test('examples come from at most a third of the tests, and the sample has those alone', () => {
    for (const { task, facts, samplePatch } of all) {
      const recorded = facts.filter(({ kind, sample }) => kind === 'example' && sample);
      const sources = functionsOf(recorded.flatMap(({ tests }) => tests));
      expect(3 * sources.size).toBeLessThanOrEqual(functionsOf(task.fail_to_pass).size);
      const shown = [...samplePatch.toString().matchAll(/^\+\s*def (test_\w+)/gm)].map(([, name]) => name);
      expect(shown.sort()).toEqual([...sources].map((id) => id.split('::').at(-1)).sort());
    }
    expect(all.filter(({ samplePatch }) => samplePatch.length > 0).length).toBeGreaterThan(2);
  });
});

test('an example never shows an address, a temporary path, a time or a hash order', async () => {
  const unstable = [
    'object()',
    'tempfile.gettempdir()',
    'os.getcwd()',
    'datetime.date.today()',
    'set("abcdefghij")',
  ];
  const tests = [...unstable, '"steady"', '"[0-9]+"'].map(
    (value, index) => `\n\ndef test_${index}():\n    assert wrap(${value})\n`,
  );
  const repo = await repositoryOf({
    ...shop,
    'shop/gifts.py': 'def wrap(gift):\n    return [gift]\n',
    'README.md': 'See `gifts.wrap`.\n\n## `wrap`\n\nThis puts a gift in a box, free of charge.\n',
    'tests/test_gifts.py': `import datetime, os, tempfile\n\nfrom shop.gifts import wrap\n${tests.join('')}`,
  });
  const { dataset, task } = await carve(repo, 'shop/gifts.py');
  const { facts, specs } = await (await openDataset(dataset)).taskFiles(task);
  expect(specs['fuzzy-1']).toContain('As `README.md` puts it: “This puts a gift in a box, free of charge.”');
  const shown = facts.flatMap(({ kind, text }) => (kind === 'example' ? text : [])).join('\n');
  expect(shown).toMatch(/>>> wrap\('(\w+)'\)\n\['\1'\]/);
  expect(shown).not.toMatch(/object|tmp|getcwd|date|set\(|0-10/);
});
