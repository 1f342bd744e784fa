import { readFileSync } from 'node:fs';
import type { EnvironmentSettings } from '../../../dataset/repository.js';
import { packagePath } from '../../../locations.js';
import type { Sandbox } from '../../../runtime/runtime.js';
import { textFile } from '../../../tree/tree.js';
import type { Workplace } from '../../workplace.js';
import { WORKSPACE_FOLDER, workspaceVariables } from '../workspace.js';

export async function furnish(sandbox: Sandbox, settings: EnvironmentSettings): Promise<Workplace> {
  const source = (name: string): string => readFileSync(packagePath('extractors/python/agent', name), 'utf8');
  await sandbox.write(
    new Map(['relay.py', 'post.py'].map((name) => [`lib/${name}`, textFile(source(name))])),
  );
  // Isolated, so that no module of the workspace is imported in place of the standard library's.
  const program = (name: string): string[] => [
    `${sandbox.prefix}/bin/python`,
    '-IS',
    `${sandbox.root}/lib/${name}`,
  ];
  // `pass_env` names secrets for the tests, and not for an agent.
  const withoutSecrets = { ...settings, overrides: { ...settings.overrides, pass_env: [] } };
  return {
    sandbox,
    folder: WORKSPACE_FOLDER,
    variables: workspaceVariables(withoutSecrets, `${sandbox.root}/${WORKSPACE_FOLDER}`),
    relay: program('relay.py'),
    post: program('post.py'),
  };
}
