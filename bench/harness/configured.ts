import { readConfig } from '../../batch/config.js';
import type { RepositoryRequest } from '../../execution/options.js';
import type { Bench } from './step.js';

/** The config's repositories, or those of them that `--repo` names. */
export async function configured({ config, repos }: Bench): Promise<RepositoryRequest[]> {
  const isNamed = ({ repo }: RepositoryRequest): boolean => repos.some((name) => repo.endsWith(`/${name}`));
  const requests = (await readConfig(config)).filter((request) => repos.length === 0 || isNamed(request));
  if (requests.length === 0) throw new Error(`${config} has none of ${repos.join(', ')}.`);
  return requests;
}
