import type { Reporter } from '../../execution/context.js';
import type { Stage } from '../../execution/options.js';
import type { Project } from '../../extractors/seam/project.js';
import type { RunRequest } from '../../extractors/seam/test-run.js';

/** Reports how many candidates are done and how many tests their gates have run, since one can take minutes. */
export class VerifyProgress {
  #candidates = { done: 0, total: 0 };
  #tests = 0;

  constructor(
    private readonly report: Pick<Reporter, 'count'>,
    private readonly stage: Stage,
  ) {}

  readonly onCount = (done: number, total: number): void => {
    this.#candidates = { done, total };
    this.report.count(this.stage, done, total, this.#tests);
  };

  /** The same project, with its test runs counted. */
  watch(project: Project): Project {
    const { tests, standalone } = project;
    return {
      ...project,
      tests: {
        run: (tree, request) => tests.run(tree, this.#counted(request)),
        repeatedly: (tree, work) =>
          tests.repeatedly(tree, (run) => work((request) => run(this.#counted(request)))),
      },
      standalone: standalone && (() => this.watch(standalone())),
    };
  }

  #counted(request: RunRequest): RunRequest {
    let counted = 0;
    return {
      ...request,
      onCount: (done) => {
        if (done <= counted) return;
        this.#tests += done - counted;
        counted = done;
        this.onCount(this.#candidates.done, this.#candidates.total);
      },
    };
  }
}
