import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import type { VerifyResult } from '../../../execution/options.js';
import { type ExtractResult, openDataset, type Task } from '../../../index.js';
import { readTree } from '../../../tree/disk.js';
import { cli, cliJson, newFolder } from '../../support/cli.js';
import { type Extraction, extractCli, extractRepository } from '../../support/extraction.js';
import { repositoryOf } from '../../support/shop.js';

const FLAGS = ['--feature', 'src/grocer/tags.py'];
const FILES = {
  'README.md': '# Grocer\n\nSee [the docs](https://grocer.readthedocs.io) on `make_tag`.\n',
  'src/grocer/__init__.py': 'from grocer.stock import count\nfrom grocer.tags import make_tag\n',
  'src/grocer/stock.py': 'def count(items):\n    return len(items)\n',
  'src/grocer/tags.py': `def make_tag(name, cents):
    """A price tag."""
    if cents < 0:
        raise ValueError("a price cannot be negative")
    return f"{name} {cents / 100:.2f}"
`,
  'tests/test_tags.py': `import pytest

import grocer


def test_make_tag():
    assert grocer.make_tag("tea", 150) == "tea 1.50"


def test_free():
    assert grocer.make_tag("tea", 0) == "tea 0.00"


@pytest.mark.parametrize("message", ["a price cannot be negative"])
def test_negative(message):
    with pytest.raises(ValueError, match=message):
        grocer.make_tag("tea", -1)


def test_count():
    assert grocer.count([1]) == 1
`,
};

let made: Extraction;
let [original, variant]: Task[] = [];

beforeAll(async () => {
  made = await extractRepository(await repositoryOf(FILES, 'grocer'), [...FLAGS, '--variants', '1']);
  [original, variant] = made.tasks;
});

const id = () => variant?.id ?? '';
const inDataset = () => ['--dataset', made.dataset];

test('a variant is a task of its own, which has passed every gate and recall', () => {
  expect(variant?.variant).toMatchObject({ of: original?.id, seed: 0 });
  expect(variant?.variant?.twists[0]).toMatchObject({ kind: 'message', to: 'a price may not be negative' });
  expect(Object.keys(variant?.gates ?? {})).toEqual([...Object.keys(original?.gates ?? {}), 'recall']);
  expect(Object.values(variant?.gates ?? {}).filter(({ status }) => status !== 'passed')).toEqual([]);
  expect(id().split('.')).toHaveLength(5);
  expect([original?.overlaps, variant?.overlaps]).toEqual([[], []]);
});

test('full states the twist, and fuzzy-1 holds it back', async () => {
  const { specs } = await (await openDataset(made.dataset)).taskFiles(variant as Task);
  expect(specs.full).toContain('may not be negative');
  expect(specs['fuzzy-1']).not.toContain('negative');
});

test('neither its id nor its workspace has an old name', async () => {
  const dir = join(newFolder(), 'workspace');
  await cliJson(['checkout', id(), dir, ...inDataset()]);
  const files = [...(await readTree(dir))].filter(([path]) => !path.startsWith('.git/'));
  expect(files.map(([path]) => path)).toContain('TASK.md');
  expect([id(), ...files.flatMap(([path, { bytes }]) => [path, bytes])].join('\n')).not.toMatch(
    /grocer|make_tag|readthedocs/i,
  );
});

test('its reference is graded in its own project, beside the original', async () => {
  const report = await cliJson<{ results: { status: string }[] }>([
    'eval',
    '-p',
    'gold',
    '--out',
    newFolder(),
    ...inDataset(),
  ]);
  expect(report.results.map(({ status }) => status)).toEqual(['resolved', 'resolved']);
});

test('an exported image has no old name, and nothing that recall needs', async () => {
  const out = join(newFolder(), 'export');
  await cliJson(['export', '--task-id', id(), '--format', 'harbor', '--out', out, ...inDataset()]);
  const image = await readTree(join(out, 'tasks', id(), 'environment'));
  expect(image.has('Dockerfile')).toBe(true);
  expect(
    [...image]
      .filter(([path, { bytes }]) => /grocer|cannot be negative/.test(`${path}${bytes}`))
      .map(([path]) => path),
  ).toEqual([]);
});

test('a merged copy keeps it, and verify checks recall again', async () => {
  const out = join(newFolder(), 'merged');
  await cliJson(['merge', made.dataset, '--out', out]);
  const verified = await cliJson<VerifyResult>(['verify', '--task-id', id(), '--dataset', out]);
  expect(verified.tasks).toMatchObject([{ status: 'passed', gates: { recall: { status: 'passed' } } }]);

  const patch = join(out, 'tasks', id(), 'variant', 'recall.patch');
  writeFileSync(patch, '');
  const { stdout } = await cli(['verify', '--json', '--task-id', id(), '--dataset', out]);
  expect(JSON.parse(stdout).tasks).toMatchObject([
    { status: 'failed', gates: { recall: { status: 'failed' } } },
  ]);
});

test('a second run changes nothing, and --prune without --variants deletes it', async () => {
  const again = async (...flags: string[]) => {
    const { stdout } = await extractCli([
      '--json',
      '--repo',
      made.repo,
      '--out',
      made.dataset,
      ...FLAGS,
      ...flags,
    ]);
    return (JSON.parse(stdout) as ExtractResult).repositories[0];
  };
  expect(await again('--variants', '1')).toMatchObject({ unchanged: true, tasks: [{}, { id: id() }] });
  await again('--prune');
  expect(await (await openDataset(made.dataset)).ids()).toEqual([original?.id]);
});
