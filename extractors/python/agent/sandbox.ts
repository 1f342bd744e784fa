import type { HostAccess, Sandbox } from '../../../runtime/runtime.js';
import { nestTree } from '../../../tree/tree.js';
import type { AgentSandbox } from '../../seam/agent-sandbox.js';
import { WORKSPACE_FOLDER } from '../../shared/runner/workspace.js';
import { agentWorkspace } from '../../shared/services/agent-workspace.js';
import type { ServiceRunner } from '../../shared/services/runner.js';
import { pythonFiles } from '../sandbox/probe.js';
import { workspaceVariables } from '../sandbox/workspace.js';
import { planOf } from '../services/control.js';
import type { PythonSettings } from '../settings/schema.js';

export async function prepareAgentSandbox(
  sandbox: Sandbox,
  runner: ServiceRunner,
  settings: PythonSettings,
  access: HostAccess,
): Promise<AgentSandbox> {
  await sandbox.write(nestTree('lib', await pythonFiles('agent')));
  const { prefix, root } = sandbox;
  // With -I, so that no module of the workspace is imported in place of the standard library's.
  const program = (name: string): string[] => [`${prefix}/bin/python`, '-IS', `${root}/lib/${name}`];
  // `pass_env` names secrets for the tests, and not for an agent.
  const withoutSecrets = { ...settings, overrides: { ...settings.overrides, pass_env: [] } };
  const variables = workspaceVariables(withoutSecrets, `${root}/${WORKSPACE_FOLDER}`);
  return {
    ...agentWorkspace(sandbox, runner, planOf(settings), access, variables),
    relay: program('relay.py'),
    post: program('post.py'),
  };
}
