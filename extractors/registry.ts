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
import { typescript } from './typescript/index.js';
import { type TypeScriptSettings, typescriptOverrides } from './typescript/settings/schema.js';

export const LANGUAGES: Readonly<Record<LanguageName, Language>> = { python, typescript };

/** The keys of an entry in `repos.yaml`, apart from `repo` and `ref`. */
export const overridesSchema = sharedOverridesSchema.extend({
  language: override.language('The one language to make tasks in. Without it, each that has tests.'),
  ...pythonOverrides,
  ...typescriptOverrides,
});
export type KnownOverrides = z.infer<typeof overridesSchema>;

/** `environment.json` of a Python project, as the library gives it to its users. */
export const environmentSchema = pythonSettingsSchema;
export type EnvironmentSettings = PythonSettings;
export type { TypeScriptSettings };

/** The language of a stored environment. The dataset has checked only the shared fields, so this checks the rest. */
export function languageOf({ settings }: EnvironmentRecord): Language {
  const language = LANGUAGES[languageNameOf(settings)];
  const [issue] = language.settingsSchema.safeParse(settings).error?.issues ?? [];
  if (issue)
    throw damaged(REPOSITORY_FILES.environment, `${issue.path.join('.')} is wrong (${issue.message})`);
  return language;
}
