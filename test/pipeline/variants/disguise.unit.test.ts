import { describe, expect, test } from 'vitest';
import type { EnvironmentRecord } from '../../../dataset/schema/environment.js';
import { withoutLinks } from '../../../pipeline/variants/disguise/links.js';
import { ProjectDisguise } from '../../../pipeline/variants/disguise/project-name.js';
import { otherKeys, rewordings } from '../../../pipeline/variants/words/thesaurus.js';
import { treeOf } from '../../support/git-fixtures.js';

const NOTICE = '# Copyright (C) 2020 the tally authors\n# This file is part of tally.\n';
const source = treeOf({
  LICENSE: 'Copyright tally\nAll of tally is free.\n',
  'README.md':
    '# Tally\n\n[![CI](https://ci.test/b.svg)](https://ci.test)\n\nTotally [easy](https://a.test).\n\nDocs: https://tally.readthedocs.io\n',
  'docs/logo.png': 'picture',
  'src/tally/core.py': `${NOTICE}\nimport flask_tally\nclass TallyError(Exception): ...\nTALLY_HOME = "a\\ntally"\n`,
  'src/accounts/views.py': 'import tally.core\n',
});
const environment: EnvironmentRecord = {
  lock: 'flask-tally==1.0\n',
  generated: treeOf({ 'src/tally/version.py': 'name = "tally"\n' }),
  settings: {
    format: 1,
    project: { name: 'python-tally', version: '1' },
    import_roots: ['src'],
    overrides: { pass_env: ['TALLY_KEY'] },
  },
};

function disguised(seed = 0) {
  const known = {
    repository: 'acme/tally',
    packages: ['tally', 'accounts'],
    source,
    environment,
    roleOf: () => 'other',
  };
  const disguise = new ProjectDisguise(known, seed);
  const name = disguise.names[0]?.to ?? '';
  const files = Object.fromEntries([...disguise.tree(source)].map(([path, { bytes }]) => [path, `${bytes}`]));
  return { disguise, name, title: name.replace(/^./, (letter) => letter.toUpperCase()), files };
}

describe("a project's disguise", () => {
  test('has a name as long as the old one, which the seed decides', () => {
    expect(disguised().name).toMatch(/^[a-z]{5}$/);
    expect(disguised().name).toBe(disguised().name);
    expect(new Set([0, 1, 2, 3].map((seed) => disguised(seed).name)).size).toBeGreaterThan(1);
  });

  test('renames paths and code in every case, and leaves notices and other packages', () => {
    const { name, title, files } = disguised();
    expect(Object.keys(files).sort()).toEqual(
      ['LICENSE', 'README.md', 'src/accounts/views.py', `src/${name}/core.py`].sort(),
    );
    expect(files[`src/${name}/core.py`]).toBe(
      `${NOTICE}\nimport flask_tally\nclass ${title}Error(Exception): ...\n${name.toUpperCase()}_HOME = "a\\n${name}"\n`,
    );
    expect(files.LICENSE).toBe('Copyright tally\nAll of tally is free.\n');
  });

  test('drops badges and links', () => {
    const { title, files } = disguised();
    expect(files['README.md']?.trim()).toBe(`# ${title}\n\nTotally easy.`);
  });

  test("renames the environment, but not this machine's variables", () => {
    const { name, disguise } = disguised();
    const { settings, generated, lock } = disguise.environment();
    expect(settings).toMatchObject({
      project: { name: `python-${name}` },
      overrides: { pass_env: ['TALLY_KEY'] },
    });
    expect([[...generated.keys()], lock]).toEqual([[`src/${name}/version.py`], environment.lock]);
  });
});

test('a link by reference keeps only its words', () => {
  expect(withoutLinks('Please [donate][].\n\n[donate]: https://a.test\n').trim()).toBe('Please donate.');
});

test('reStructuredText loses its badges and links too', () => {
  const page =
    '|ci|\n\n.. |ci| image:: https://ci.test/b.svg\n   :alt: CI\n\nSee `the docs <https://a.test>`_ and pip_.\n\n.. _pip: https://b.test\n';
  expect(withoutLinks(page).trim()).toBe('See the docs and pip.');
});

test.each([
  ['Markdown', '# FAQ\n\n', '## Why is it called Tally?\n\nIt counts.\n\n', '## Is it fast?\n\nYes.\n'],
  ['reStructuredText', 'FAQ\n===\n\n', 'About the name\n----\n\nIt counts.\n\n', 'Speed\n-----\n\nGood.\n'],
])("a section in %s on the project's name goes", (_, before, section, after) => {
  const [page] = disguised()
    .disguise.tree(treeOf({ 'docs/faq.md': before + section + after }))
    .values();
  expect(`${page?.bytes}`).toBe(before + after);
});

test.each([
  ['amount', [], ['quantity']],
  ['amount', ['amount'], []],
  ['max_amount', ['max', 'amount'], ['maximum_amount']],
  ['Rows', [], ['Lines']],
])('the key %s, in a project whose names have %j', (key, terms, others) => {
  expect(otherKeys(key, new Set(terms), 0)).toEqual(others);
});

test.each([
  ['size cannot be negative', 'size may not be negative'],
  ['Cannot open it', 'Unable to open it'],
  ['Not a valid list', 'Invalid list'],
  ['The loader could not find it', 'The loader was unable to find it'],
])('%s is reworded', (sentence, reworded) => {
  const all = rewordings(sentence, 0).map(
    ({ start, end, text }) => sentence.slice(0, start) + text + sentence.slice(end),
  );
  expect(all).toEqual([reworded]);
});

test('a word that is code, or that its article would not fit, is not reworded', () => {
  expect(rewordings('pass unknown=True or `invalid` for a malformed one', 0)).toEqual([]);
});

test("a word in capitals is an argument's name, and is not reworded", () => {
  const starts = (text: string) => rewordings(text, 0).map(({ start }) => start);
  expect(starts('The unknown is empty')).toContain(4);
  expect(starts('The UNKNOWN is empty')).not.toContain(4);
});

test('a name of two words changes in a title and after a mouse escape, but not as a phrase', () => {
  const known = {
    repository: 'acme/tally-sheet',
    packages: ['tally_sheet'],
    source,
    environment,
    roleOf: () => 'other',
  };
  const { text, names } = new ProjectDisguise(known, 0);
  const name = names[0]?.to ?? '';
  expect(text('Tally Sheet: a tally sheet, [<0;1Mtally_sheet').toLowerCase()).toBe(
    `${name}: a tally sheet, [<0;1m${name}`,
  );
});
