import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { openDataset, type Task, type TaskFiles } from '../../index.js';
import { cli, cliJson, newFolder } from '../support/cli.js';
import { extractRepository } from '../support/extraction.js';
import { repositoryOf } from '../support/shop.js';
import { applyPatch, checkOut, passingTests } from '../support/soundness.js';

const filesOf = (name: string) => ({
  [`src/${name}/__init__.py`]: `from ${name}.labels import label\nfrom ${name}.stock import count\n`,
  [`src/${name}/money.py`]: `def coins(cents):\n    return f"{cents / 100:.2f}"\n\n\ndef unrelated():\n    return 1\n`,
  [`src/${name}/stock.py`]: 'def count(items):\n    return len(items)\n',
  [`src/${name}/labels.py`]: `import importlib


def label(name, cents):
    """A price tag, for any ${name} in town. See ${name}.labels."""
    money = importlib.import_module("${name}.money")
    from ${name}.money import coins

    assert money.coins is coins
    return f"{name}: {coins(cents)}"
`,
  'tests/conftest.py': 'import pytest\n\n\n@pytest.fixture\ndef tea():\n    return "tea"\n',
  'tests/data/label.txt': 'tea: 0.00',
  'tests/test_labels.py': `import pathlib

import ${name}


def test_label(tea):
    assert ${name}.label(tea, 150) == "tea: 1.50"


def test_free(tea):
    assert ${name}.label(tea, 0) == (pathlib.Path(__file__).parent / "data/label.txt").read_text()


def test_dear():
    assert ${name}.label("gold", 100000) == "gold: 1000.00"


def test_count():
    assert ${name}.count([1]) == 1
`,
});

async function extractLabel(name: string) {
  const flags = ['--feature', `src/${name}/labels.py`, '--levels', '2'];
  const extraction = await extractRepository(await repositoryOf(filesOf(name)), flags);
  return { ...extraction, opened: await openDataset(extraction.dataset) };
}

describe('a task from scratch', () => {
  let subject: { repo: string; dataset: string; task: Task };
  let files: TaskFiles;

  beforeAll(async () => {
    const { repo, dataset, opened } = await extractLabel('shop');
    const [task] = await opened.tasks();
    expect(task, JSON.stringify(await opened.candidates())).toBeDefined();
    subject = { repo, dataset, task: task as Task };
    files = await opened.taskFiles(subject.task);
  });

  test('has the feature and what it needs, under the new name, and nothing else', () => {
    expect(subject.task).toMatchObject({ level: 2, import_roots: ['.'], pass_to_pass: [] });
    expect(
      subject.task.removed.map(({ file, name, interface: isRequired }) => [file, name, isRequired]),
    ).toEqual([
      ['agent_code/labels.py', 'label', true],
      ['agent_code/money.py', 'coins', false],
    ]);
    const reference = files.goldPatch.toString();
    expect(reference).toContain('import_module("agent_code.money")');
    expect(reference).toContain('for any shop in town. See agent_code.labels.');
    expect(reference + files.testsPatch).not.toMatch(/stock|count|unrelated/);
    expect(files.specs['fuzzy-1']).toMatch(/Python 3\.\d+, .* these packages: .*pytest/);
  });

  test('starts empty, and is solved by its reference under plain pytest', async () => {
    const workspace = await checkOut(subject);
    expect(readdirSync(workspace).sort()).toEqual(['.git', 'TASK.md']);
    applyPatch(subject, workspace, 'tests');
    expect(await passingTests(subject, workspace)).toEqual([]);
    applyPatch(subject, workspace, 'gold');
    expect(await passingTests(subject, workspace)).toEqual(subject.task.fail_to_pass);
    expect(subject.task.fail_to_pass).toHaveLength(3);
  });

  test('is graded: the reference resolves it, and importing the original package does not', async () => {
    const grade = (...flags: string[]) =>
      cliJson<{ resolved_rate: number }>([
        'eval',
        '--dataset',
        subject.dataset,
        '--out',
        newFolder(),
        ...flags,
      ]);
    const workspace = await checkOut(subject);
    mkdirSync(join(workspace, 'agent_code'));
    writeFileSync(join(workspace, 'agent_code/__init__.py'), 'from shop import label\n');
    expect(await grade('--workspace', workspace, '--task-id', subject.task.id)).toMatchObject({
      resolved_rate: 0,
    });
    expect(await grade('-p', 'gold')).toMatchObject({ resolved_rate: 1 });
  });

  test('passes its gates again', async () => {
    expect(await cli(['verify', '--dataset', subject.dataset])).toMatchObject({ exitCode: 0 });
  });
});
