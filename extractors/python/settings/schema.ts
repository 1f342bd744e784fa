import { z } from 'zod';
import {
  type EnvironmentRecord,
  sharedOverridesSchema,
  storedSettingsSchema,
} from '../../../dataset/schema/environment.js';
import { override } from '../../../dataset/schema/override-types.js';

/** The keys of `repos.yaml` that only Python has. */
export const pythonOverrides = {
  python: override.versionOrPath("A version such as 3.10, or an interpreter's path."),
  pytest_args: override.words('More arguments for pytest.'),
};

const pytestSettingsSchema = z.looseObject({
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

const distributionSchema = z.looseObject({
  name: z.string(),
  version: z.string(),
  /** The files of its `dist-info`, so that version look-ups and entry points work without an install. */
  metadata: z.record(z.string(), z.string()),
});

/** `environment.json` of a Python project. */
export const pythonSettingsSchema = storedSettingsSchema.extend({
  python: z.string(),
  project: distributionSchema,
  /** The repository's other projects that it needs. They are imported from the workspace too. */
  siblings: z.array(distributionSchema).optional(),
  /** Packages whose folder has another name, with that folder. A generated link makes each importable. */
  module_folders: z.record(z.string(), z.string()).optional(),
  pytest: pytestSettingsSchema,
  overrides: sharedOverridesSchema.extend(pythonOverrides),
});

export type PytestSettings = z.infer<typeof pytestSettingsSchema>;
export type PythonSettings = z.infer<typeof pythonSettingsSchema>;
export type PythonOverrides = PythonSettings['overrides'];
export type PythonEnvironment = EnvironmentRecord<PythonSettings>;
