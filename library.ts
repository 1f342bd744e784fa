import { type Dataset, openDataset as open } from './dataset/read/dataset.js';
import type { StoredSettings } from './dataset/schema/environment.js';
import type { RepositoryFiles } from './dataset/schema/repository.js';
import { type EnvironmentSettings, languageOf } from './extractors/registry.js';

/** A dataset as the library gives it: a repository's settings come with their language's own fields. */
export interface LibraryDataset extends Dataset {
  /** The type is Python's unless another is named. A repository's `language` says which it has. */
  repository<Settings extends StoredSettings = EnvironmentSettings>(
    dir: string,
  ): Promise<RepositoryFiles<Settings>>;
}

export async function openDataset(path: string): Promise<LibraryDataset> {
  const dataset = await open(path);
  return {
    ...dataset,
    async repository<Settings extends StoredSettings>(dir: string) {
      const { environment, ...files } = await dataset.repository(dir);
      // Reports damaged settings as such, where `parse` would throw zod's own error.
      const settings = languageOf(environment).settingsSchema.parse(environment.settings) as Settings;
      return { ...files, environment: { ...environment, settings } };
    },
  };
}
