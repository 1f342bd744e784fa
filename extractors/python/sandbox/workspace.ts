import { posix } from 'node:path';
import { projectVariables } from '../../shared/runner/workspace.js';
import { clientVariables } from '../../shared/services/plan.js';
import type { PythonSettings } from '../settings/schema.js';

export function importPaths(settings: PythonSettings, workspace: string): string[] {
  return settings.import_roots.map((root) => posix.resolve(workspace, root));
}

/** The variables under which a command imports the project from a workspace. */
export function workspaceVariables(
  settings: PythonSettings,
  workspace: string,
  hashSeed = 0,
): Record<string, string> {
  return {
    PYTHONPATH: importPaths(settings, workspace).join(':'),
    PYTHONHASHSEED: String(hashSeed),
    ...clientVariables(settings),
    ...projectVariables(settings),
  };
}
