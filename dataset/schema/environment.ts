import { z } from 'zod';
import type { Tree } from '../../tree/tree.js';
import { LANGUAGE_NAMES, type LanguageName } from './language-name.js';
import { override } from './override-types.js';

export { LANGUAGE_NAMES, type LanguageName };

/** What a user says about a repository where detection is not enough. Each language adds keys of its own. */
export const sharedOverridesSchema = z.object({
  subdir: override.folder("The project's folder, from the repository's root."),
  install: override.list('Shell commands that replace the detected install.'),
  packages: override.list("More packages to install, as the language's package manager names them."),
  without: override.names('Packages to leave out, whoever asks for them.'),
  apt: override.names('Debian packages, for the Docker runtime.'),
  services: override.services('Servers for the tests, in place of the detected ones.'),
  setup: override.list(
    'Shell commands that prepare a workspace for its tests, in place of the detected ones.',
  ),
  env: override.variables('Variables for the install and the tests. They are stored in the dataset.'),
  pass_env: override.variableNames('Variables to hand on from this machine. Their values are never stored.'),
  tests: override.list('Globs for the test files that features are drawn from.'),
  timeout: override.seconds('Seconds that one test run may take.'),
});

/** A server that the tests find on the sandbox's loopback. */
export const serviceSchema = z.discriminatedUnion('name', [
  z.looseObject({
    name: z.literal('postgresql'),
    port: z.int(),
    /** Superusers besides `postgres`. Any password is accepted. */
    users: z.array(z.string()),
    databases: z.array(z.string()),
  }),
  z.looseObject({ name: z.literal('redis'), port: z.int(), password: z.string().optional() }),
]);

/** What `environment.json` holds in every language. A `Language` extends it with its own fields. */
export const storedSettingsSchema = z.looseObject({
  format: z.literal(1),
  /** Absent for Python, as in the first release. */
  language: z.enum(LANGUAGE_NAMES).optional(),
  project: z.looseObject({ name: z.string(), version: z.string() }),
  import_roots: z.array(z.string()),
  /** From the project's CI and example files. The `env` override wins over them. */
  variables: z.record(z.string(), z.string()).optional(),
  /** Detected, or named by the override. */
  services: z.array(serviceSchema).optional(),
  /** The preparing steps of the project's CI, as shell commands. One that fails is skipped. */
  setup: z.array(z.string()).optional(),
  overrides: sharedOverridesSchema.loose(),
});

export type Service = z.infer<typeof serviceSchema>;
export type StoredSettings = z.infer<typeof storedSettingsSchema>;
/** The shared keys, and any language's own. */
export type Overrides = StoredSettings['overrides'];

/** All that is stored about an environment: enough to build the same one elsewhere. */
export interface EnvironmentRecord<Settings extends StoredSettings = StoredSettings> {
  settings: Settings;
  /** The exact versions of its packages, in the language's own notation. */
  lock: string;
  /** Files that the install makes and git does not track, at their workspace paths. */
  generated: Tree;
}

/** The overrides without `tests` and `timeout`, which only steer an extraction and so need no new install. */
export function environmentOverrides({ tests: _, timeout: __, ...overrides }: Overrides): Overrides {
  return overrides;
}

export function languageNameOf({ language = 'python' }: StoredSettings): LanguageName {
  return language;
}
