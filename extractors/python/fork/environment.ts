import { availableParallelism } from 'node:os';
import type { Environment, Sandbox } from '../../../runtime/runtime.js';
import type { Tree } from '../../../tree/tree.js';
import { forkedPart } from '../sandbox/probe.js';
import { ForkServer, type ServerPlan } from './server.js';

/** Idle sandboxes expire, because a batch uses many environments and never says when it is done with one. */
const IDLE_MS = 300_000;
/** Of all environments together. Each holds a process with its packages loaded. */
const MAX_IDLE = Math.max(16, 2 * availableParallelism());

const NO_FILES: Tree = new Map();

/** A sandbox that is kept open, with its server. */
interface Warm {
  sandbox: Sandbox;
  server: ForkServer;
  close(): Promise<void>;
}

interface Idle {
  owner: WarmSandboxes;
  warm: Warm;
  expiry: NodeJS.Timeout;
}

/** The oldest is the first. */
const idle: Idle[] = [];

function withdraw(entry: Idle): Warm {
  clearTimeout(entry.expiry);
  idle.splice(idle.indexOf(entry), 1);
  return entry.warm;
}

function discard(entry: Idle): void {
  withdraw(entry)
    .close()
    .catch(() => {});
}

/** The same environment, whose sandboxes are emptied and used again, so that packages are loaded once. */
export function forkingEnvironment(environment: Environment, plan: Omit<ServerPlan, 'shared'>): Environment {
  const shared = new WarmSandboxes(environment, { ...plan, shared: true });
  const separate = new WarmSandboxes(environment, { ...plan, shared: false });
  return {
    withSandbox: (options, work) =>
      options.hostAccess
        ? environment.withSandbox(options, work)
        : (options.shared ? shared : separate).use(options.expected ?? NO_FILES, work),
  };
}

class WarmSandboxes {
  constructor(
    private readonly environment: Environment,
    private readonly plan: ServerPlan,
  ) {}

  async use<T>(expected: Tree, work: (sandbox: Sandbox) => Promise<T>): Promise<T> {
    let { warm, kept } = (await this.#take(expected)) ?? { warm: await this.#open(), kept: NO_FILES };
    const { sandbox, server } = warm;
    function write(files: Tree): Promise<void> {
      const missing = new Map([...files].filter(([path, file]) => kept.get(path) !== file));
      kept = NO_FILES;
      return sandbox.write(missing);
    }
    try {
      return await work({ ...sandbox, write, run: (command) => server.run(command, forkedPart(command)) });
    } finally {
      if (this.plan.shared ? server.isRunning : await server.wipe()) this.#keep(warm);
      else await warm.close();
    }
  }

  /** A shared sandbox is wiped only now, since one workspace has nearly all the files of the one before. */
  async #take(expected: Tree): Promise<{ warm: Warm; kept: Tree } | undefined> {
    const entry = idle.findLast(({ owner }) => owner === this);
    if (!entry) return undefined;
    const warm = withdraw(entry);
    const kept = this.plan.shared ? await warm.server.wipe(expected) : NO_FILES;
    if (!kept) await warm.close();
    return kept && { warm, kept };
  }

  #keep(warm: Warm): void {
    const entry: Idle = { owner: this, warm, expiry: setTimeout(() => discard(entry), IDLE_MS).unref() };
    idle.push(entry);
    for (const oldest of idle.slice(0, -MAX_IDLE)) discard(oldest);
  }

  #open(): Promise<Warm> {
    return new Promise((resolve, reject) => {
      const closed = this.environment.withSandbox({ shared: this.plan.shared }, async (sandbox) => {
        const server = new ForkServer(sandbox, this.plan);
        // The first wipe removes the server's own files, once it has read them.
        if (!(await server.wipe())) await server.stop();
        await new Promise<void>((release) => {
          const close = async (): Promise<void> => {
            await server.stop().finally(release);
            await closed;
          };
          resolve({ sandbox, server, close });
        });
      });
      closed.catch(reject);
    });
  }
}
