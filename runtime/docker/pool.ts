import type Docker from 'dockerode';
import { ISOLATED } from '../layout.js';
import type { Containers } from './containers.js';
import { execute, KILL_ALL } from './exec.js';

/** Empties all that a command can write to, except `cache/`. Tests leave read-only folders behind. */
const WIPE = `${KILL_ALL}; set -e; cd ${ISOLATED.root}
each() { find . ${ISOLATED.temp} /dev/shm -mindepth 1 -maxdepth 1 ! -path ./cache "$@"; }
each -exec rm -rf {} + || { each -type d -exec chmod -R u+rwx {} +; each -exec rm -rf {} +; }
mkdir home`;

/** Idle containers expire, because a batch uses many environments and never says when it is done with one. */
const IDLE_MS = 300_000;

interface Idle {
  container: Docker.Container;
  wiped: Promise<boolean>;
  expiry: NodeJS.Timeout;
}

/** Containers of one image that are used again and again. */
export class Pool {
  readonly #idle = new Set<Idle>();

  constructor(
    private readonly containers: Containers,
    private readonly image: string,
    private readonly signal: AbortSignal,
  ) {}

  async use<T>(work: (container: Docker.Container) => Promise<T>): Promise<T> {
    const container = await this.#take();
    try {
      return await work(container);
    } finally {
      if (this.signal.aborted) await this.containers.remove(container);
      else this.#giveBack(container);
    }
  }

  async #take(): Promise<Docker.Container> {
    for (const idle of this.#idle) {
      this.#idle.delete(idle);
      clearTimeout(idle.expiry);
      if (await idle.wiped) return idle.container;
      await this.containers.remove(idle.container);
    }
    return this.containers.start(this.image, 'run');
  }

  /** The wipe runs while the caller works on its results. */
  #giveBack(container: Docker.Container): void {
    const argv = ['/bin/sh', '-c', WIPE];
    const wiped = execute(container, this.signal, { argv }).then(
      (code) => code === 0,
      () => false,
    );
    const expire = (): void => {
      this.#idle.delete(idle);
      void this.containers.remove(container);
    };
    const idle = { container, wiped, expiry: setTimeout(expire, IDLE_MS).unref() };
    this.#idle.add(idle);
  }
}
