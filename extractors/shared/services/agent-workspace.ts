import { z } from 'zod';
import type { HostAccess, Sandbox } from '../../../runtime/runtime.js';
import { nestTree, type Tree } from '../../../tree/tree.js';
import type { AgentSandbox, Preparation } from '../../seam/agent-sandbox.js';
import { WORKSPACE_FOLDER } from '../runner/workspace.js';
import { requireSuccess } from './command-result.js';
import type { ServicePlan } from './plan.js';
import { SERVICES_FOLDER, type ServiceRunner } from './runner.js';

const writtenSchema = z.object({ made: z.array(z.string()), changed: z.array(z.string()) });

const TRANSFER_FOLDER = 'transfer';

/** The part of an `AgentSandbox` that sets its workspace up and runs its servers. */
export function agentWorkspace(
  bare: Sandbox,
  runner: ServiceRunner,
  projectPlan: ServicePlan,
  { network }: HostAccess,
  variables: AgentSandbox['variables'],
): Omit<AgentSandbox, 'relay' | 'post'> {
  const folder = WORKSPACE_FOLDER;
  // The workspace is a repository already, and its set-up may need the feature that the agent has yet to write.
  const plan = { ...projectPlan, git: false, strict: false };
  const isSetUpElsewhere = network && runner.isIsolated && plan.setup.length > 0;
  const sandbox = runner.wrap(bare, plan, { isOnline: network, isPrepared: isSetUpElsewhere });

  async function setUp(target: Sandbox, files: Tree): Promise<Preparation> {
    await target.write(nestTree(folder, files));
    if (plan.setup.length === 0) return { made: [], changed: new Map() };
    // The first command in a workspace sets it up.
    await run(target, ['true'], folder, variables);
    const report = (await target.read(`${SERVICES_FOLDER}/out`)).get('written.json');
    const { made, changed } = writtenSchema.parse(JSON.parse(`${report?.bytes}`));
    const after: Tree = changed.length > 0 ? await target.read(folder) : new Map();
    return { made, changed: new Map(changed.map((path) => [path, after.get(path) ?? null])) };
  }

  /** Set-up must not have the network, so it runs in another sandbox, and its results are copied. */
  async function setUpOffline(files: Tree): Promise<Preparation> {
    // An archive, since a tree has no empty folders.
    const archive = `${TRANSFER_FOLDER}/all.tar`;
    const preparation = await runner.environment(plan).withSandbox({}, async (offline) => {
      const written = await setUp(offline, files);
      await run(offline, ['mkdir', TRANSFER_FOLDER]);
      await run(offline, ['tar', '-czf', archive, folder, SERVICES_FOLDER, 'home']);
      await bare.write(nestTree(TRANSFER_FOLDER, await offline.read(TRANSFER_FOLDER)));
      return written;
    });
    await run(bare, ['sh', '-ec', `tar -xzf ${archive}; rm -r ${TRANSFER_FOLDER}`]);
    return preparation;
  }

  return {
    sandbox,
    folder,
    variables,
    layOut: isSetUpElsewhere ? setUpOffline : (files) => setUp(sandbox, files),
  };
}

async function run(sandbox: Sandbox, argv: string[], cwd = '.', env = {}): Promise<void> {
  requireSuccess(await sandbox.run({ argv, cwd, env }), 'The workspace could not be set up');
}
