import { unique } from '../../../base/collections.js';
import type { Sandbox } from '../../../runtime/runtime.js';
import { nestTree, type Tree } from '../../../tree/tree.js';
import type { AgentSandbox } from '../../seam/agent-sandbox.js';
import { WORKSPACE_FOLDER } from '../../shared/runner/workspace.js';
import { probeProgram } from '../runner/programs.js';
import type { Installation } from '../sandbox/installation.js';
import { packageLinks, withPackages, workspaceVariables } from '../sandbox/workspace.js';

const EXCLUDE = '.git/info/exclude';

export async function prepareAgentSandbox(
  sandbox: Sandbox,
  installation: Installation,
): Promise<AgentSandbox> {
  const { prefix, root } = sandbox;
  const { settings } = installation.record;
  const names = ['relay', 'post'];
  await sandbox.write(
    new Map(
      await Promise.all(names.map(async (name) => [`lib/${name}.cjs`, await probeProgram(name)] as const)),
    ),
  );
  const program = (name: string): string[] => [`${prefix}/bin/node`, `${root}/lib/${name}.cjs`];
  // `pass_env` names secrets for the tests, and not for an agent.
  const withoutSecrets = { ...settings, overrides: { ...settings.overrides, pass_env: [] } };
  const links = [...packageLinks(installation.packages).keys()];
  const made = unique(links.map((path) => path.replace(/(^|\/)node_modules\/.*/, '$1node_modules')));
  return {
    sandbox,
    folder: WORKSPACE_FOLDER,
    variables: workspaceVariables(withoutSecrets, `${root}/${WORKSPACE_FOLDER}`),
    async layOut(files) {
      await sandbox.write(nestTree(WORKSPACE_FOLDER, ignoringPackages(withPackages(installation, files))));
      return { made, changed: new Map() };
    },
    relay: program('relay'),
    post: program('post'),
  };
}

/** Not every project tells git to ignore them. */
function ignoringPackages(files: Tree): Tree {
  if (!files.has('.git/HEAD')) return files;
  const bytes = Buffer.concat([
    files.get(EXCLUDE)?.bytes ?? Buffer.alloc(0),
    Buffer.from('\nnode_modules/\n'),
  ]);
  return new Map([...files, [EXCLUDE, { bytes, mode: 'file' }]]);
}
