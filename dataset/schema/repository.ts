import { z } from 'zod';
import type { Tree } from '../../tree/tree.js';

export const SERVICE_NAMES = ['postgresql', 'redis'] as const;

/** What a user says about a repository where detection is not enough. */
export const overridesSchema = z.object({
  python: z.string().optional(),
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
  pytest_args: z.array(z.string()).optional(),
  timeout: z.number().positive().optional(),
});

export const pytestSettingsSchema = z.looseObject({
  /** The folder that pytest starts in, from the workspace's root. */
  cwd: z.string(),
  /** What to collect, from the workspace's root. */
  paths: z.array(z.string()),
  /** The project's `addopts`, less the options that would change how a run goes. */
  args: z.array(z.string()),
  /** The project's other settings, as they would be written in `pytest.ini`. */
  ini: z.record(z.string(), z.string()),
  /** The file that those came from, where plugins look for their own. */
  config_file: z.string().optional(),
  /** For a suite that Django's own runner starts: the Python arguments that do so, from `cwd`. */
  django_command: z.array(z.string()).optional(),
  /** Django hashes passwords in few rounds. Otherwise that takes most of an application's test time. */
  cheap_passwords: z.boolean().optional(),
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

const distributionSchema = z.looseObject({
  name: z.string(),
  version: z.string(),
  /** The files of its `dist-info`, so that version look-ups and entry points work without an install. */
  metadata: z.record(z.string(), z.string()),
});

/** `environment.json`: with the lock file, enough to build the same environment elsewhere. */
export const environmentSchema = z.looseObject({
  format: z.literal(1),
  python: z.string(),
  project: distributionSchema,
  /** The repository's other projects that it needs. They are imported from the workspace too. */
  siblings: z.array(distributionSchema).optional(),
  import_roots: z.array(z.string()),
  /** Packages whose folder has another name, with that folder. A generated link makes each importable. */
  module_folders: z.record(z.string(), z.string()).optional(),
  pytest: pytestSettingsSchema,
  /** From the project's CI and example files. The `env` override wins over them. */
  variables: z.record(z.string(), z.string()).optional(),
  /** Detected, or named by the override. */
  services: z.array(serviceSchema).optional(),
  /** The preparing steps of the project's CI, as shell commands for pytest's `cwd`. One that fails is passed over. */
  setup: z.array(z.string()).optional(),
  overrides: overridesSchema,
});

/** `baseline.json`: how the untouched suite behaves. */
export const baselineSchema = z.looseObject({
  format: z.literal(1),
  seconds: z.number(),
  slowest_test_seconds: z.number(),
  /** For the limits of single tests, where some are slow. */
  test_times: z
    .looseObject({
      /** The longest of the tests that are not slow, also when the slow ones do not run before them. */
      call_seconds: z.number().nonnegative(),
      fixture_seconds: z.number().nonnegative(),
      slow: z.record(z.string(), z.number().nonnegative()),
    })
    .optional(),
  stable_tests: z.int(),
  /** Tests and test files that are never graded. */
  left_out: z.array(
    z.looseObject({
      test: z.string(),
      kind: z.string(),
      reason: z.string(),
      /** How many test functions a file holds. */
      tests: z.int().optional(),
    }),
  ),
});

/** A line of `candidates.jsonl`. */
export const candidateSchema = z.looseObject({
  format: z.literal(1),
  feature: z.string(),
  level: z.literal([1, 2]).default(1),
  files: z.array(z.string()),
  /** `proposed` is only seen in a dry run; `left-alone` is a file that could not be read safely. */
  verdict: z.enum(['verified', 'refused', 'proposed', 'left-alone']),
  /** A short code that refusals are counted by. */
  reason: z.string().nullable(),
  detail: z.string().nullable(),
  lines: z.int().nullable(),
  /** How many test functions reach it. */
  tests: z.int().nullable(),
  task: z.string().nullable(),
});

export type Overrides = z.infer<typeof overridesSchema>;
export type PytestSettings = z.infer<typeof pytestSettingsSchema>;
export type Service = z.infer<typeof serviceSchema>;
export type EnvironmentSettings = z.infer<typeof environmentSchema>;
export type BaselineRecord = z.infer<typeof baselineSchema>;
export type TestTimes = NonNullable<BaselineRecord['test_times']>;
export type CandidateRecord = z.infer<typeof candidateSchema>;

/** All that is stored about an environment. */
export interface EnvironmentRecord {
  settings: EnvironmentSettings;
  lock: string;
  /** Files that the install makes and git does not track, at their workspace paths. */
  generated: Tree;
}

/** All that a repository's folder holds. */
export interface RepositoryFiles {
  source: Tree;
  environment: EnvironmentRecord;
  baseline: BaselineRecord;
  candidates: readonly CandidateRecord[];
}

/** Less those that only steer an extraction, for which nothing needs to be installed again. */
export function environmentOverrides({ tests: _, timeout: __, ...overrides }: Overrides): Overrides {
  return overrides;
}
