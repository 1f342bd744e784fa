import { z } from 'zod';
import type { Tree } from '../../tree/tree.js';

/** `extractors/registry.ts` has a `Language` for each. */
export const LANGUAGE_NAMES = ['python'] as const;

export const SERVICE_NAMES = ['postgresql', 'redis'] as const;

/** What a user says about a repository where detection is not enough. Each language adds keys of its own. */
export const sharedOverridesSchema = z.object({
  subdir: z.string().optional(),
  /** Shell commands that replace the detected install. */
  install: z.array(z.string()).optional(),
  packages: z.array(z.string()).optional(),
  /** Packages to leave out, whoever asks for them. */
  without: z.array(z.string()).optional(),
  apt: z.array(z.string()).optional(),
  /** Servers for the tests, in place of the detected ones. */
  services: z.array(z.enum(SERVICE_NAMES)).optional(),
  /** Shell commands that prepare a workspace before its tests, in place of the detected ones. */
  setup: z.array(z.string()).optional(),
  env: z.record(z.string(), z.string()).optional(),
  /** Variables that are handed on from the host. Their values are never stored. */
  pass_env: z.array(z.string()).optional(),
  /** Globs for the test files that features are drawn from. */
  tests: z.array(z.string()).optional(),
  timeout: z.number().positive().optional(),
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
  /** The preparing steps of the project's CI, as shell commands. One that fails is passed over. */
  setup: z.array(z.string()).optional(),
  overrides: sharedOverridesSchema.loose(),
});

export type LanguageName = (typeof LANGUAGE_NAMES)[number];
export type SharedOverrides = z.infer<typeof sharedOverridesSchema>;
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

/** The overrides less `tests` and `timeout`, which only steer an extraction and so need no new install. */
export function environmentOverrides({ tests: _, timeout: __, ...overrides }: Overrides): Overrides {
  return overrides;
}

export function languageNameOf({ language = 'python' }: StoredSettings): LanguageName {
  return language;
}
