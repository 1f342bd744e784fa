// The only file that imports a language's folder.

import type { z } from 'zod';
import { FeatcarveError } from '../base/errors.js';
import { damaged } from '../dataset/files/stored-file.js';
import {
  type EnvironmentRecord,
  type LanguageName,
  languageNameOf,
  sharedOverridesSchema,
} from '../dataset/schema/environment.js';
import { REPOSITORY_FILES } from '../dataset/schema/layout.js';
import type { Tree } from '../tree/tree.js';
import { python } from './python/index.js';
import { type PythonSettings, pythonOverrides, pythonSettingsSchema } from './python/settings/schema.js';
import type { Language } from './seam/language.js';

// TypeScript has its name, but joins only once it gives tasks.
export const LANGUAGES = { python } as unknown as Readonly<Record<LanguageName, Language>>;

/** The keys of an entry in `repos.yaml`, apart from `repo` and `ref`. */
export const overridesSchema = sharedOverridesSchema.extend(pythonOverrides);
export type KnownOverrides = z.infer<typeof overridesSchema>;

/** `environment.json`, as the library gives it to its users. */
export const environmentSchema = pythonSettingsSchema;
export type EnvironmentSettings = PythonSettings;

export function detectLanguage(tree: Tree): Language {
  const languages = Object.values(LANGUAGES);
  const found = languages.find((language) => language.detect(tree));
  if (found) return found;
  const titles = languages.map(({ title }) => title).join(' or ');
  throw new FeatcarveError(
    `The repository has no ${titles} files. featcarve needs a ${titles} project with tests.`,
  );
}

/** The language of a stored environment. The dataset has checked only the shared fields, so this checks the rest. */
export function languageOf({ settings }: EnvironmentRecord): Language {
  const language = LANGUAGES[languageNameOf(settings)];
  const [issue] = language.settingsSchema.safeParse(settings).error?.issues ?? [];
  if (issue)
    throw damaged(REPOSITORY_FILES.environment, `${issue.path.join('.')} is wrong (${issue.message})`);
  return language;
}
