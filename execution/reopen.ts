import { FeatcarveError } from '../base/errors.js';
import { seenBy } from '../dataset/files/variant-project.js';
import type { Dataset } from '../dataset/read/dataset.js';
import type { RepositoryFiles } from '../dataset/schema/repository.js';
import type { Task } from '../dataset/schema/task.js';
import { languageOf } from '../extractors/registry.js';
import type { Project } from '../extractors/seam/project.js';
import type { TimeLimits } from '../extractors/seam/test-run.js';
import { type Context, reporterFor } from './context.js';
import { derivedLimits, withOwnLimits } from './time-limits.js';

/** A stored repository whose locked environment is installed, as the tasks with one `projectKey` see it. */
export interface ReopenedRepository {
  files: RepositoryFiles;
  project: Project;
  limits: TimeLimits;
  /** Test files that cannot be loaded even on the source. */
  unloadable: string[];
}

export async function reopen(
  { runtime, options }: Context,
  dataset: Dataset,
  task: Task,
): Promise<ReopenedRepository> {
  const { repo, level } = task;
  const report = reporterFor(task.variant ? (task.id.split('.', 1)[0] ?? '') : repo.name, options);
  report.stage('environment');
  const stored = await dataset.repository(repo.dir);
  const files = task.variant ? await seenBy(stored, await dataset.taskFiles(task)) : stored;
  const { environment, source, baseline } = files;
  const project = await languageOf(environment).open(runtime, environment, {
    source,
    python: options.python,
    warn: report.warn,
  });
  const atLevel = level === 1 ? project : project.standalone?.();
  if (!atLevel)
    throw new FeatcarveError(`This featcarve has no level 2 for ${project.language}. Upgrade it.`);
  const limits = derivedLimits(baseline, options.timeout ?? environment.settings.overrides.timeout);
  return {
    files: level === 1 ? files : { ...files, environment: { ...environment, generated: new Map() } },
    project: atLevel,
    // At level 2 the tests have other ids than in the baseline.
    limits: level === 1 ? withOwnLimits(limits, baseline) : limits,
    unloadable: baseline.left_out.map(({ test }) => test),
  };
}
