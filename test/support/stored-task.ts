import { join } from 'node:path';
import type { RepositoryFiles } from '../../dataset/schema/repository.js';
import type { Task, TaskFiles } from '../../dataset/schema/task.js';
import { createDataset, type DatasetWriter } from '../../dataset/write/writer.js';
import { type Files, scratchFolder, treeOf } from './git-fixtures.js';

export const repo: Task['repo'] = {
  name: 'acme/shapes',
  url: 'https://example.invalid/acme/shapes',
  commit: 'a'.repeat(40),
  license: 'MIT',
  dir: 'acme__shapes.aaaaaaaa',
};

export function repositoryFiles(source: Files, generated: Files = {}): RepositoryFiles {
  return {
    source: treeOf(source),
    environment: {
      settings: {
        format: 1,
        python: '3.12.7',
        project: { name: 'shapes', version: '1.0', metadata: {} },
        import_roots: ['.'],
        pytest: { cwd: '.', paths: ['tests'], args: [], ini: {} },
        overrides: {},
      },
      lock: 'pytest==8.3.4\n',
      generated: treeOf(generated),
    },
    baseline: { format: 1, seconds: 1.5, slowest_test_seconds: 0.2, stable_tests: 4, left_out: [] },
    candidates: [
      {
        format: 1,
        feature: 'area',
        level: 1,
        files: ['a.py'],
        verdict: 'refused',
        reason: 'small',
        detail: null,
        lines: 2,
        tests: 1,
        task: null,
      },
    ],
  };
}

export function taskFiles(id: string, changes: Partial<TaskFiles> = {}): TaskFiles {
  const task: Task = {
    format: 1,
    id,
    feature_key: id,
    digest: '0',
    language: 'python',
    title: 'Area',
    level: id.endsWith('lv2') ? 2 : 1,
    repo,
    import_roots: ['.'],
    fail_to_pass: ['tests/test_a.py::test_area[red apple]'],
    pass_to_pass: [],
    hidden_pass_to_pass: [],
    excluded: [],
    protected: [],
    removed: [],
    size: { lines: 2, code_lines: 2, files: 1 },
    parts: [],
    overlaps: [],
    gates: { gold: { status: 'passed', tests: 1 } },
    strength: null,
    difficulty: null,
    spec_coverage: {},
    flags: [],
  };
  const empty = Buffer.alloc(0);
  return {
    task,
    goldPatch: empty,
    testsPatch: empty,
    samplePatch: empty,
    facts: [],
    specs: { full: '# Area\n' },
    logs: {},
    ...changes,
  };
}

export async function datasetWith(
  repository: RepositoryFiles,
  ...tasks: TaskFiles[]
): Promise<DatasetWriter> {
  const dataset = await createDataset(join(scratchFolder(), 'data set'));
  await dataset.writeRepository(repo, repository);
  for (const task of tasks) await dataset.writeTask(task);
  return dataset;
}
