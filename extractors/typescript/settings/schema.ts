import { z } from 'zod';
import {
  type EnvironmentRecord,
  sharedOverridesSchema,
  storedSettingsSchema,
} from '../../../dataset/schema/environment.js';
import { override } from '../../../dataset/schema/override-types.js';

/** `node` is `node:test`. */
export const RUNNER_NAMES = ['vitest', 'jest', 'mocha', 'node'] as const;

/** The keys of `repos.yaml` that only TypeScript has. */
export const typescriptOverrides = {
  node: override.versionOrPath('A version of Node.js such as 22, or the path of its program.'),
  test_command: override.words('The command that starts Vitest, Jest, Mocha or node --test.'),
  build: override.list('Shell commands to run before each test run, in place of the detected build.'),
};

const suiteSchema = z.looseObject({
  runner: z.enum(RUNNER_NAMES),
  /** The folder that the runner starts in, from the workspace's root. `.` is the root itself. */
  cwd: z.string(),
  /**
   * The runner's options from the project's script, with no subcommand. Those that would change how a run goes or
   * is reported are left out: watching, coverage, reporters, bailing, workers and `--config`.
   */
  args: z.array(z.string()),
  /** The files, folders, globs or filters that the script names, from `cwd`. No shell has expanded them. */
  paths: z.array(z.string()),
  /** The configuration file that the script names, from `cwd`. Without one, the runner finds its own. */
  config_file: z.string().optional(),
  /** Options for Node itself, such as `--import tsx`. For `node:test` they are all here, and `args` is empty. */
  node_args: z.array(z.string()),
});

const packageSchema = z.looseObject({
  name: z.string(),
  /** From the workspace's root. */
  folder: z.string(),
});

/** `environment.json` of a TypeScript or JavaScript project. The test script's variables are in `variables`. */
export const typescriptSettingsSchema = storedSettingsSchema.extend({
  language: z.literal('typescript'),
  /** The major version of Node.js. */
  node: z.string(),
  installer: z.looseObject({
    name: z.enum(['npm', 'pnpm', 'yarn']),
    /** Absent for the npm that comes with Node.js. */
    version: z.string().optional(),
    /** The folder that it runs in, which holds the lock file. */
    folder: z.string(),
    /** Options that the install was found to need. */
    args: z.array(z.string()).optional(),
  }),
  /** The repository's own packages. Their names always lead to the workspace. */
  packages: z.array(packageSchema),
  suite: suiteSchema,
  /** Shell commands that run in `suite.cwd` before each test process. Empty if the tests read the source itself. */
  build: z.array(z.string()),
  overrides: sharedOverridesSchema.extend(typescriptOverrides),
});

export type RunnerName = (typeof RUNNER_NAMES)[number];
export type Suite = z.infer<typeof suiteSchema>;
export type OwnPackage = z.infer<typeof packageSchema>;
export type TypeScriptSettings = z.infer<typeof typescriptSettingsSchema>;
export type TypeScriptOverrides = TypeScriptSettings['overrides'];
export type TypeScriptEnvironment = EnvironmentRecord<TypeScriptSettings>;
