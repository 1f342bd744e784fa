import { openDataset as open, type Dataset as SharedDataset } from './dataset/read/dataset.js';
import type { RepositoryFiles } from './dataset/schema/repository.js';
import { type EnvironmentSettings, environmentSchema, languageOf } from './extractors/registry.js';

/** A dataset as the library gives it: a repository's settings come with their language's own fields. */
export interface Dataset extends SharedDataset {
  repository(dir: string): Promise<RepositoryFiles<EnvironmentSettings>>;
}

export async function openDataset(path: string): Promise<Dataset> {
  const dataset = await open(path);
  return {
    ...dataset,
    async repository(dir) {
      const { environment, ...files } = await dataset.repository(dir);
      languageOf(environment);
      return {
        ...files,
        environment: { ...environment, settings: environmentSchema.parse(environment.settings) },
      };
    },
  };
}
