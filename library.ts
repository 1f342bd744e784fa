import { type Dataset, openDataset as open } from './dataset/read/dataset.js';
import type { RepositoryFiles } from './dataset/schema/repository.js';
import { type EnvironmentSettings, environmentSchema, languageOf } from './extractors/registry.js';

/** A dataset as the library gives it: a repository's settings come with their language's own fields. */
export interface LibraryDataset extends Dataset {
  repository(dir: string): Promise<RepositoryFiles<EnvironmentSettings>>;
}

export async function openDataset(path: string): Promise<LibraryDataset> {
  const dataset = await open(path);
  return {
    ...dataset,
    async repository(dir) {
      const { environment, ...files } = await dataset.repository(dir);
      // Reports damaged settings as such, where `parse` would throw zod's own error.
      languageOf(environment);
      const settings = environmentSchema.parse(environment.settings);
      return { ...files, environment: { ...environment, settings } };
    },
  };
}
