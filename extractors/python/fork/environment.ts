import type { Environment, Sandbox } from '../../../runtime/runtime.js';
import { forkedPart } from '../sandbox/probe.js';
import { ForkServer, type ServerPlan } from './server.js';

/** Idle sandboxes expire, because a batch uses many environments and never says when it is done with one. */
const IDLE_MS = 300_000;

/** A sandbox that is kept open, with its server. */
interface Warm {
  sandbox: Sandbox;
  server: ForkServer;
  close(): Promise<void>;
}

/** The same environment, whose sandboxes are emptied and used again, so that packages are loaded once. */
export function forkingEnvironment(environment: Environment, plan: Omit<ServerPlan, 'shared'>): Environment {
  const shared = new WarmSandboxes(environment, { ...plan, shared: true });
  const separate = new WarmSandboxes(environment, { ...plan, shared: false });
  return {
    withSandbox: (options, work) =>
      options.hostAccess
        ? environment.withSandbox(options, work)
        : (options.shared ? shared : separate).use(work),
  };
}

class WarmSandboxes {
  readonly #idle: { warm: Warm; expiry: NodeJS.Timeout }[] = [];

  constructor(
    private readonly environment: Environment,
    private readonly plan: ServerPlan,
  ) {}

  async use<T>(work: (sandbox: Sandbox) => Promise<T>): Promise<T> {
    const warm = this.#take() ?? (await this.#open());
    const { sandbox, server } = warm;
    try {
      return await work({ ...sandbox, run: (command) => server.run(command, forkedPart(command)) });
    } finally {
      if (await server.wipe()) this.#keep(warm);
      else await warm.close();
    }
  }

  #take(): Warm | undefined {
    const idle = this.#idle.pop();
    clearTimeout(idle?.expiry);
    return idle?.warm;
  }

  #keep(warm: Warm): void {
    // The oldest is the first.
    const expire = (): void =>
      void this.#idle
        .shift()
        ?.warm.close()
        .catch(() => {});
    this.#idle.push({ warm, expiry: setTimeout(expire, IDLE_MS).unref() });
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
