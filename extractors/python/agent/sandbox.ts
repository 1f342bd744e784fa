import { readFileSync } from 'node:fs';
import { packagePath } from '../../../base/locations.js';
import type { HostAccess, Sandbox } from '../../../runtime/runtime.js';
import { textFile } from '../../../tree/tree.js';
import type { AgentSandbox } from '../../seam/agent-sandbox.js';
import { WORKSPACE_FOLDER } from '../../shared/runner/workspace.js';
import { workspaceVariables } from '../sandbox/workspace.js';
import { planAt, type Site, serve } from '../services/served.js';
import type { PythonEnvironment } from '../settings/schema.js';
import { layOut, layOutOffline } from './lay-out.js';

export async function prepareAgentSandbox(
  bare: Sandbox,
  site: Site,
  record: PythonEnvironment,
  { network }: HostAccess,
): Promise<AgentSandbox> {
  const { settings } = record;
  // The workspace is a repository already, and its set-up may need the feature that the agent has yet to write.
  const plan = { ...planAt(site, record), git: false, strict: false };
  const isPrepared = network && site.isIsolated && plan.setup.length > 0;
  const sandbox = serve(bare, site, plan, { isOnline: network, isPrepared });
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
  const variables = workspaceVariables(withoutSecrets, `${sandbox.root}/${WORKSPACE_FOLDER}`);
  return {
    sandbox,
    layOut: (files) =>
      isPrepared
        ? layOutOffline(bare, site, plan, { files, variables })
        : layOut(sandbox, plan, { files, variables }),
    folder: WORKSPACE_FOLDER,
    variables,
    relay: program('relay.py'),
    post: program('post.py'),
  };
}
