import { withContext } from '../../execution/context.js';
import type { RepositoryRequest, RunOptions } from '../../execution/options.js';
import type { Project } from '../../extractors/seam/project.js';
import { lockEnvironment, openProject } from '../../pipeline/environment/environment.js';
import { pinSource } from '../../pipeline/environment/pin-source.js';
import type { RepositoryRun } from '../../pipeline/job/run.js';
import { startRun } from '../../pipeline/job/run.js';
import { readOptions } from '../../pipeline/job/settings.js';
import type { Source } from '../../pipeline/source/source.js';

/** For a step that needs the stages one by one. */
export function withProject<T>(
  request: RepositoryRequest,
  options: RunOptions,
  work: (project: Project, source: Source, run: RepositoryRun) => Promise<T>,
): Promise<T> {
  return withContext(options, async (context) => {
    const run = startRun(context, request, readOptions({ ...options, repos: [request] }));
    const source = await pinSource(run);
    return work(await openProject(run, source, await lockEnvironment(run, source)), source, run);
  });
}
