import { MachineError } from '../../../base/errors.js';
import { withLock } from '../../../base/lock.js';
import type { Service } from '../../../dataset/schema/environment.js';
import { withinRoot } from '../../../runtime/layout.js';
import type { Command, CommandResult, Environment, Runtime, Sandbox } from '../../../runtime/runtime.js';
import { nestTree, type Tree, textFile } from '../../../tree/tree.js';
import { requireSuccess, succeeded } from './command-result.js';
import { isEmptyPlan, type ServicePlan } from './plan.js';
import { findServer } from './platform.js';
/** The folder of a sandbox that holds the plan, the control program and the servers' data. */
export const SERVICES_FOLDER = 'services';

/** The control program's status when a server cannot start. */
const SERVICE_FAILED = 97;

/** The program that carries out a `ServicePlan`. It takes an action, its own folder, a workspace and a command. */
export interface ServiceControl {
  files: Tree;
  /** How to start it, once its files are in `folder`. */
  command(sandbox: Sandbox, folder: string): string[];
}

interface SandboxState {
  isOnline?: boolean;
  /** The workspace was set up in another sandbox. */
  isPrepared?: boolean;
}

/** Runs the commands of an environment with the project's servers and set-up around them. */
export class ServiceRunner {
  readonly programs: ServicePlan['programs'];
  readonly isIsolated: boolean;
  private seed: Promise<Tree> | undefined;

  constructor(
    runtime: Runtime,
    readonly bare: Environment,
    services: readonly Service[],
    readonly control: ServiceControl,
  ) {
    const local = runtime.kind === 'local' ? services : [];
    this.programs = Object.fromEntries(local.map(({ name }) => [name, findServer(name)]));
    this.isIsolated = runtime.notIsolated === undefined;
  }

  /** The environment, with every sandbox passed through `wrap`. */
  environment(plan: ServicePlan, bare = this.bare): Environment {
    return {
      withSandbox: (options, work) =>
        bare.withSandbox(options, (sandbox) =>
          work(this.wrap(sandbox, plan, { isOnline: options.hostAccess?.network })),
        ),
    };
  }

  /**
   * The same sandbox, in which a command that starts below the root is taken to be in a workspace. The first such
   * command sets the workspace up. Each finds the servers running, as the set-up left them.
   */
  wrap(sandbox: Sandbox, plan: ServicePlan, { isOnline, isPrepared }: SandboxState = {}): Sandbox {
    if (isEmptyPlan(plan)) return sandbox;
    // Sandboxes on the host's network share its ports, so they take turns. The wait is outside the time limit.
    const takesTurns = plan.services.length > 0 && (isOnline || !this.isIsolated);
    const runInTurn = async (command: Command): Promise<CommandResult> =>
      checkServers(
        await (takesTurns
          ? withLock('services', undefined, () => sandbox.run(command))
          : sandbox.run(command)),
      );

    const prepare = async (
      { env, onOutput }: Command,
      workspace: string,
    ): Promise<CommandResult | undefined> => {
      if (isPrepared) return undefined;
      await this.writePlan(sandbox, plan, await this.emptyDatabases(plan));
      if (plan.setup.length === 0 && !plan.git) return undefined;
      // Each set-up command has a time limit of its own.
      return runInTurn({ argv: this.argv(sandbox, 'prepare', workspace), cwd: '.', env, onOutput });
    };

    let preparing: Promise<CommandResult | undefined> | undefined;
    const run = async (command: Command): Promise<CommandResult> => {
      const [folder] = withinRoot(command.cwd).split('/');
      if (!folder) return sandbox.run(command);
      const workspace = `${sandbox.root}/${folder}`;
      const isFirst = preparing === undefined;
      preparing ??= prepare(command, workspace);
      const prepared = await preparing;
      if (prepared && !succeeded(prepared)) return prepared;

      const isWrapped = plan.services.length > 0 || plan.setup.length > 0;
      const argv = isWrapped ? this.argv(sandbox, 'run', workspace, ...command.argv) : command.argv;
      const result = await runInTurn({ ...command, argv });
      return isFirst && prepared ? { ...result, output: prepared.output + result.output } : result;
    };
    return { ...sandbox, run };
  }

  /**
   * The data that PostgreSQL starts from in every sandbox. It is made once, in a sandbox that runs no code of the
   * repository, and kept in memory, where no run can alter it.
   */
  private async emptyDatabases(plan: ServicePlan): Promise<Tree> {
    if (!plan.services.some(({ name }) => name === 'postgresql')) return new Map();
    this.seed ??= this.bare.withSandbox({}, async (sandbox) => {
      await this.writePlan(sandbox, plan, new Map());
      const result = checkServers(await sandbox.run({ argv: this.argv(sandbox, 'seed'), cwd: '.' }));
      requireSuccess(result, "PostgreSQL's databases could not be made");
      return sandbox.read(`${SERVICES_FOLDER}/out`);
    });
    return this.seed.catch((error: unknown) => {
      this.seed = undefined;
      throw error;
    });
  }

  private writePlan(sandbox: Sandbox, plan: ServicePlan, data: Tree): Promise<void> {
    const json = textFile(JSON.stringify({ ...plan, programs: this.programs }));
    return sandbox.write(
      nestTree(SERVICES_FOLDER, new Map([...this.control.files, ['plan.json', json], ...data])),
    );
  }

  private argv(sandbox: Sandbox, action: string, ...args: string[]): string[] {
    const folder = `${sandbox.root}/${SERVICES_FOLDER}`;
    return [...this.control.command(sandbox, folder), action, folder, ...args];
  }
}

/** A server that cannot start says nothing about the code under test. */
function checkServers(result: CommandResult): CommandResult {
  if (result.status !== 'exited' || result.exitCode !== SERVICE_FAILED) return result;
  const cause = /(?:^|\n)ServiceError: (.*)\n*$/.exec(result.output)?.[1];
  if (cause) throw new MachineError(cause);
  return result;
}
