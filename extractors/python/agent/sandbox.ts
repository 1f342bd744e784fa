import { readFileSync } from 'node:fs';
import { packagePath } from '../../../base/locations.js';
import type { HostAccess, Sandbox } from '../../../runtime/runtime.js';
import { textFile } from '../../../tree/tree.js';
import type { AgentSandbox } from '../../seam/agent-sandbox.js';
import { WORKSPACE_FOLDER } from '../../shared/runner/workspace.js';
import { agentWorkspace } from '../../shared/services/agent-workspace.js';
import type { ServiceRunner } from '../../shared/services/runner.js';
import { workspaceVariables } from '../sandbox/workspace.js';
import { planOf } from '../services/control.js';
import type { PythonSettings } from '../settings/schema.js';

export async function prepareAgentSandbox(
  sandbox: Sandbox,
  runner: ServiceRunner,
  settings: PythonSettings,
  access: HostAccess,
): Promise<AgentSandbox> {
  const source = (name: string): string => readFileSync(packagePath('extractors/python/agent', name), 'utf8');
  await sandbox.write(
    new Map(['relay.py', 'post.py'].map((name) => [`lib/${name}`, textFile(source(name))])),
  );
  // With -I, so that no module of the workspace is imported in place of the standard library's.
  const program = (name: string): string[] => [
    `${sandbox.prefix}/bin/python`,
    '-IS',
    `${sandbox.root}/lib/${name}`,
  ];
  // `pass_env` names secrets for the tests, and not for an agent.
  const withoutSecrets = { ...settings, overrides: { ...settings.overrides, pass_env: [] } };
  const variables = workspaceVariables(withoutSecrets, `${sandbox.root}/${WORKSPACE_FOLDER}`);
  return {
    ...agentWorkspace(sandbox, runner, planOf(settings), access, variables),
    relay: program('relay.py'),
    post: program('post.py'),
  };
}
