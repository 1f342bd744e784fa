import { readConfig } from '../../batch/config.js';
import type { Bench } from '../../bench/harness/step.js';
import { reporterFor, withContext } from '../../execution/context.js';
import type { RepositoryRequest, RunOptions } from '../../execution/options.js';
import type { Project } from '../../extractors/seam/language.js';
import {
  chooseEnvironment,
  openProject,
  pinSource,
  type RepositoryRun,
} from '../../pipeline/environment/environment.js';
import { readTarget } from '../../pipeline/job/target.js';
import type { Tree } from '../../tree/tree.js';

/** The config's repositories, or those of them that `--repo` names. */
export async function configured({ config, repos }: Bench): Promise<RepositoryRequest[]> {
  const isNamed = ({ repo }: RepositoryRequest): boolean => repos.some((name) => repo.endsWith(`/${name}`));
  const requests = (await readConfig(config)).filter((request) => repos.length === 0 || isNamed(request));
  if (requests.length === 0) throw new Error(`${config} has none of ${repos.join(', ')}.`);
  return requests;
}

/** For a step that needs the stages one by one. */
export function withProject<T>(
  request: RepositoryRequest,
  options: RunOptions,
  work: (project: Project, source: Tree, job: RepositoryRun) => Promise<T>,
): Promise<T> {
  return withContext(options, async (context) => {
    const job = { context, target: readTarget(request), report: reporterFor(request.repo, {}) };
    const source = await pinSource(job);
    return work(await openProject(job, source, await chooseEnvironment(job, source)), source.tree, job);
  });
}
