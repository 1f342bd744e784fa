import { z } from 'zod';
import { MachineError } from '../../../base/errors.js';
import type { Sandbox } from '../../../runtime/runtime.js';
import { nestTree, type Tree } from '../../../tree/tree.js';
import type { Preparation } from '../../seam/agent-sandbox.js';
import { WORKSPACE_FOLDER } from '../../shared/runner/workspace.js';
import { SERVICES_FOLDER, succeeded } from '../services/control.js';
import type { Plan } from '../services/plan.js';
import { type Site, serve } from '../services/served.js';

const writtenSchema = z.object({ made: z.array(z.string()), changed: z.array(z.string()) });

const CARRIED = 'carried';

export interface Layout {
  files: Tree;
  variables: Record<string, string>;
}

/** Writes a workspace into a sandbox that serves it, and has it set up before the agent comes. */
export async function layOut(
  sandbox: Sandbox,
  plan: Plan,
  { files, variables }: Layout,
): Promise<Preparation> {
  await sandbox.write(nestTree(WORKSPACE_FOLDER, files));
  if (plan.setup.length === 0) return { made: [], changed: new Map() };
  await check(sandbox, ['true'], WORKSPACE_FOLDER, variables);
  const report = (await sandbox.read(`${SERVICES_FOLDER}/out`)).get('written.json');
  const { made, changed } = writtenSchema.parse(JSON.parse(`${report?.bytes}`));
  const after: Tree = changed.length > 0 ? await sandbox.read(WORKSPACE_FOLDER) : new Map();
  return { made, changed: new Map(changed.map((path) => [path, after.get(path) ?? null])) };
}

/** The same for a sandbox with the network, which set-up must not have: it runs in another, and its results move. */
export async function layOutOffline(
  target: Sandbox,
  site: Site,
  plan: Plan,
  layout: Layout,
): Promise<Preparation> {
  const archive = `${CARRIED}/all.tar`;
  const preparation = await site.environment.withSandbox({}, async (offline) => {
    const written = await layOut(serve(offline, site, plan), plan, layout);
    await check(offline, ['mkdir', CARRIED]);
    // As an archive, since a tree has no empty folders.
    await check(offline, ['tar', '-czf', archive, WORKSPACE_FOLDER, SERVICES_FOLDER, 'home']);
    await target.write(nestTree(CARRIED, await offline.read(CARRIED)));
    return written;
  });
  await check(target, ['sh', '-ec', `tar -xzf ${archive}; rm -r ${CARRIED}`]);
  return preparation;
}

async function check(sandbox: Sandbox, argv: string[], cwd = '.', env = {}): Promise<void> {
  const result = await sandbox.run({ argv, cwd, env });
  if (!succeeded(result))
    throw new MachineError(`The workspace could not be set up: ${result.output.trim().split('\n').at(-1)}`);
}
