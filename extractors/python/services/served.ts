import { withLock } from '../../../base/lock.js';
import { withinRoot } from '../../../runtime/layout.js';
import type { Command, CommandResult, Environment, Runtime, Sandbox } from '../../../runtime/runtime.js';
import { applyEdits, nestTree, type Tree } from '../../../tree/tree.js';
import type { PythonEnvironment } from '../settings/schema.js';
import { callsGit } from './calls-git.js';
import { checkServers, controlCommand, SERVICES_FOLDER, succeeded } from './control.js';
import { isEmpty, type Plan, planFiles, planOf } from './plan.js';
import { findServer } from './platform.js';
import { seedOf } from './seed.js';

/** An environment, with what all its sandboxes need in order to serve their workspaces. */
export interface Site {
  environment: Environment;
  isIsolated: boolean;
  programs: Plan['programs'];
  git: boolean;
  seed(): Promise<Tree>;
}

export function siteOf(
  runtime: Runtime,
  environment: Environment,
  record: PythonEnvironment,
  source: Tree,
): Site {
  const plan = planOf(record.settings);
  const local = runtime.kind === 'local' ? plan.services : [];
  const programs = Object.fromEntries(local.map(({ name }) => [name, findServer(name)]));
  return {
    environment,
    isIsolated: runtime.notIsolated === undefined,
    programs,
    git: callsGit(source),
    seed: seedOf(environment, { ...plan, programs }),
  };
}

export function planAt({ programs, git }: Site, { settings, generated }: PythonEnvironment): Plan {
  return { ...planOf(settings), programs, git, untracked: git ? [...generated.keys()] : [] };
}

/**
 * The same environment, in which a command that starts below the sandbox's root is taken to be in a workspace.
 * Before the first, the workspace is prepared. Each finds the servers running, as set-up left them.
 */
export function served(site: Site, plan: Plan): Environment {
  return {
    withSandbox: (options, work) =>
      site.environment.withSandbox(options, (sandbox) =>
        work(serve(sandbox, site, plan, { isOnline: options.openings?.network })),
      ),
  };
}

export interface Situation {
  isOnline?: boolean;
  /** The workspace comes prepared, from another sandbox. */
  isPrepared?: boolean;
}

export function serve(
  sandbox: Sandbox,
  site: Site,
  plan: Plan,
  { isOnline, isPrepared }: Situation = {},
): Sandbox {
  if (isEmpty(plan)) return sandbox;
  const takesTurns = plan.services.length > 0 && (isOnline || !site.isIsolated);
  // On the host's network there is one of each port. The wait is outside the command's time limit.
  const control = async (command: Command): Promise<CommandResult> =>
    checkServers(
      await (takesTurns ? withLock('services', undefined, () => sandbox.run(command)) : sandbox.run(command)),
    );

  async function prepare({ env, onOutput }: Command, workspace: string): Promise<CommandResult | undefined> {
    if (isPrepared) return undefined;
    await sandbox.write(nestTree(SERVICES_FOLDER, applyEdits(await planFiles(plan), await site.seed())));
    if (plan.setup.length === 0 && !plan.git) return undefined;
    // Each set-up command has a time limit of its own.
    return control({ argv: controlCommand(sandbox, 'prepare', workspace), cwd: '.', env, onOutput });
  }

  let preparing: Promise<CommandResult | undefined> | undefined;
  async function run(command: Command): Promise<CommandResult> {
    const [folder] = withinRoot(command.cwd).split('/');
    if (!folder) return sandbox.run(command);
    const workspace = `${sandbox.root}/${folder}`;
    const isFirst = preparing === undefined;
    preparing ??= prepare(command, workspace);
    const prepared = await preparing;
    if (prepared && !succeeded(prepared)) return prepared;

    const isWrapped = plan.services.length > 0 || plan.setup.length > 0;
    const argv = isWrapped ? controlCommand(sandbox, 'run', workspace, ...command.argv) : command.argv;
    const result = await control({ ...command, argv });
    return isFirst && prepared ? { ...result, output: prepared.output + result.output } : result;
  }
  return { ...sandbox, run };
}
