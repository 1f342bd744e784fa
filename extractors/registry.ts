// The only file that imports a language's folder.

import type { z } from 'zod';
import { damaged } from '../dataset/files/stored-file.js';
import {
  type EnvironmentRecord,
  type LanguageName,
  languageNameOf,
  sharedOverridesSchema,
} from '../dataset/schema/environment.js';
import { REPOSITORY_FILES } from '../dataset/schema/layout.js';
import { override } from '../dataset/schema/override-types.js';
import { python } from './python/index.js';
import { type PythonSettings, pythonOverrides, pythonSettingsSchema } from './python/settings/schema.js';
import type { Language } from './seam/language.js';

// TypeScript has its name, but joins only once it gives tasks.
export const LANGUAGES = { python } as unknown as Readonly<Record<LanguageName, Language>>;

/** The keys of an entry in `repos.yaml`, apart from `repo` and `ref`. */
export const overridesSchema = sharedOverridesSchema.extend({
  language: override.language('The one language to make tasks in. Without it, each that has tests.'),
  ...pythonOverrides,
});
export type KnownOverrides = z.infer<typeof overridesSchema>;

/** `environment.json`, as the library gives it to its users. */
export const environmentSchema = pythonSettingsSchema;
export type EnvironmentSettings = PythonSettings;

/** The language of a stored environment. The dataset has checked only the shared fields, so this checks the rest. */
export function languageOf({ settings }: EnvironmentRecord): Language {
  const language = LANGUAGES[languageNameOf(settings)];
  const [issue] = language.settingsSchema.safeParse(settings).error?.issues ?? [];
  if (issue)
    throw damaged(REPOSITORY_FILES.environment, `${issue.path.join('.')} is wrong (${issue.message})`);
  return language;
}
