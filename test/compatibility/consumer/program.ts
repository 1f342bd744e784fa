// Only compiled. It passes every option of the release, and reads the results as their types then allowed.
import {
  type EnvironmentSettings,
  evaluate,
  extract,
  type Fact,
  openDataset,
  type Progress,
  type Task,
  taskSchema,
} from 'featcarve';

const run = {
  runtime: 'local' as 'auto' | 'docker' | 'local',
  baseImage: 'debian',
  python: '3.11',
  jobs: 1,
  timeout: 60,
  signal: new AbortController().signal,
  onProgress(progress: Progress): void {
    if (progress.type === 'count') console.log(progress.repo, progress.stage, progress.done / progress.total);
    if (progress.type === 'note' || progress.type === 'warning') console.log(progress.message.trim());
  },
};

export async function build(): Promise<Task[]> {
  const request = {
    repo: 'a/b',
    ref: 'main',
    python: '3.11',
    subdir: 'backend',
    install: ['pip install .'],
    packages: ['attrs'],
    apt: ['gcc'],
    env: { A: 'b' },
    pass_env: ['C'],
    tests: ['tests/**'],
    pytest_args: ['-x'],
    timeout: 60,
  };
  const { repositories } = await extract({
    ...run,
    repos: ['a/c', request],
    out: 'output',
    tests: ['tests/**'],
    levels: [1, 2],
    minLines: 1,
    minTests: 1,
    maxTasks: 1,
    maxP2p: 1,
    mutants: 1,
    seed: 1,
    feature: 'a.py',
    dryRun: false,
    update: false,
    prune: false,
    force: false,
    repoTimeout: 60,
    shard: '1/2',
    queue: 'redis://localhost',
    model: 'name',
    modelUrl: 'http://localhost',
  });
  return repositories.flatMap((result) => {
    if (result.status === 'failed') throw new Error(result.error);
    console.log(
      result.commit.slice(0, 8),
      result.tests.stable + result.tests.leftOut,
      result.candidates.length,
    );
    return result.tasks;
  });
}

export async function read(): Promise<[EnvironmentSettings, readonly Fact[], Buffer, string[]]> {
  const dataset = await openDataset('output');
  const [first] = await dataset.tasks({ ids: await dataset.ids(), level: 1, split: 'lite' });
  const task: Task = taskSchema.parse(await dataset.task(first.id));
  for await (const { size, strength } of dataset.eachTask())
    console.log(size.lines + (strength?.killed ?? 0));
  for (const { id, decision } of await dataset.summaries()) console.log(id, decision?.decision);
  for (const { repo, verdict } of await dataset.candidates()) console.log(repo.name, verdict);
  for (const { dir } of await dataset.repositories()) console.log((await dataset.baseline(dir)).stable_tests);
  const { facts, goldPatch } = await dataset.taskFiles(task);
  const { environment } = await dataset.repository(task.repo.dir);
  return [environment.settings, facts, goldPatch, [...task.fail_to_pass, ...task.pass_to_pass]];
}

export async function grade(): Promise<number[]> {
  const { results } = await evaluate({
    ...run,
    dataset: 'output',
    predictions: [{ instance_id: 'id', model_patch: '', n_attempt: 1, model_name_or_path: 'name' }],
    workspace: 'work',
    ids: ['id'],
    level: 2,
    split: 'lite',
    out: 'run',
    force: true,
    queue: 'redis://localhost',
    checks: ['true'],
    spec: 'fuzzy-1',
    visibleTests: 'sample',
  });
  return results.map(({ status, fail_to_pass }) =>
    status === 'resolved' ? 1 : fail_to_pass.passed.length / 100,
  );
}
