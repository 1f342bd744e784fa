import { readConfig } from '../../batch/config.js';
import type { RepositoryRequest } from '../../execution/options.js';
import { withProject } from '../../test/support/prepared-project.js';
import type { Bench } from './step.js';

/** The configured repositories, with their environments built, for steps that do not measure that. */
export async function installed(bench: Bench): Promise<RepositoryRequest[]> {
  const requests = await configured(bench);
  for (const request of requests) await install(request, bench);
  return requests;
}

export function install(request: RepositoryRequest, { signal }: Bench): Promise<void> {
  return withProject(request, { runtime: 'local', signal }, async () => {});
}

/** The config's repositories, or those of them that `--repo` names. */
export async function configured({ config, repos }: Bench): Promise<RepositoryRequest[]> {
  const isNamed = ({ repo }: RepositoryRequest): boolean => repos.some((name) => repo.endsWith(`/${name}`));
  const requests = (await readConfig(config)).filter((request) => repos.length === 0 || isNamed(request));
  if (requests.length === 0) throw new Error(`${config} has none of ${repos.join(', ')}.`);
  return requests;
}
