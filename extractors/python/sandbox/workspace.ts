import { posix } from 'node:path';
import { applyEdits, type Tree } from '../../../tree/tree.js';
import { clientVariables } from '../services/plan.js';
import type { PythonEnvironment, PythonSettings } from '../settings/schema.js';

/** The folder of a sandbox that holds the project. */
export const WORKSPACE_FOLDER = 'workspace';

/** The files that a sandbox's workspace starts with. */
export async function workspaceFiles({ generated }: PythonEnvironment, tree: Tree): Promise<Tree> {
  return applyEdits(generated, tree);
}

export function importPaths(settings: PythonSettings, workspace: string): string[] {
  return settings.import_roots.map((root) => posix.resolve(workspace, root));
}

/** The variables under which a command imports the project from a workspace. */
export function workspaceVariables(
  settings: PythonSettings,
  workspace: string,
  hashSeed = 0,
): Record<string, string> {
  const { env, pass_env = [] } = settings.overrides;
  const passedOn = pass_env.flatMap((name) => {
    const value = process.env[name];
    return value === undefined ? [] : [[name, value]];
  });
  return {
    PYTHONPATH: importPaths(settings, workspace).join(':'),
    PYTHONHASHSEED: String(hashSeed),
    ...clientVariables(settings),
    ...settings.variables,
    ...env,
    ...Object.fromEntries(passedOn),
  };
}

/** Rewrites a run's output so that it can be stored: no path of this machine, and no secret. */
export function scrubber(settings: PythonSettings, paths: Record<string, string>): (text: string) => string {
  const secrets = (settings.overrides.pass_env ?? []).map((name) => [`<${name}>`, process.env[name] ?? '']);
  const replacements = [...secrets, ...Object.entries(paths)].filter(([, value]) => value !== '');
  return (text) =>
    replacements
      .reduce((scrubbed, [label = '', value = '']) => scrubbed.replaceAll(value, label), text)
      .replace(/(?<![\w>.])\/[^\s"'()]*\/lib\/python3\.\d+\//g, '<python>/');
}
