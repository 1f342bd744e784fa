import { projectKey } from '../../dataset/files/variant-project.js';
import type { Dataset } from '../../dataset/read/dataset.js';
import type { Context } from '../../execution/context.js';
import { type UnpackedTask, unpackTask } from '../grade/apply.js';
import { repositoryGrader } from '../grade/repository-grader.js';
import type { PlannedAttempt } from '../plan/plan.js';
import type { Result } from '../run/result.js';
import { runSettingsSchema } from '../run/settings.js';
import type { ServeSettings } from './options.js';
import { Recent } from './recent.js';

/** A task's trees share their bytes with the repository's, so each costs little. */
const TASKS_PER_REPOSITORY = 64;

type RepositoryGrader = ReturnType<typeof repositoryGrader>;

/** Grades as `eval` does, and keeps repositories and tasks open between calls. Nothing of a solution is kept. */
export class WarmGrader {
  readonly #graders: Recent<RepositoryGrader>;

  constructor(
    private readonly context: Context,
    private readonly dataset: Dataset,
    private readonly settings: Pick<ServeSettings, 'maxWarm' | 'spec'>,
  ) {
    this.#graders = new Recent(settings.maxWarm);
  }

  get warm(): number {
    return this.#graders.size;
  }

  async grade(attempt: PlannedAttempt): Promise<Result> {
    const key = projectKey(attempt.task);
    const grade = await this.#graders.get(key, async () => this.#open());
    let result: Result | undefined;
    try {
      ({ result } = await grade(attempt));
      return result;
    } finally {
      // A grader remembers an install that failed, and the next call should try it again.
      if (!result || result.status === 'error') this.#graders.forget(key);
    }
  }

  #open(): RepositoryGrader {
    const tasks = new Recent<UnpackedTask>(TASKS_PER_REPOSITORY);
    return repositoryGrader(this.context, {
      dataset: this.dataset,
      settings: runSettingsSchema.parse({ spec: this.settings.spec }),
      checks: [],
      unpack: (dataset, repository, task, visible) =>
        tasks.get(`${task.id} ${task.digest}`, () => unpackTask(dataset, repository, task, visible)),
    });
  }
}
