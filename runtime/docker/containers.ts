import type { Socket } from 'node:net';
import type Docker from 'dockerode';
import { ISOLATED } from '../layout.js';
import type { Lifetime } from '../lifetime.js';
import { memoryLimit } from '../memory-limit.js';
import type { HostAccess } from '../runtime.js';
import { removeContainer } from './clean.js';
import { callEngine } from './engine.js';
import { containerLabels, SCOPE_LABEL } from './labels.js';

export interface EngineConnection {
  docker: Docker;
  scope: string;
  lifetime: Lifetime;
}

const MEMORY_BYTES = 4 * 2 ** 30;
const MAX_PROCESSES = 2048;

/** The containers of one runtime. */
export class Containers {
  readonly #stdins = new Map<Docker.Container, Socket | undefined>();

  constructor(private readonly connection: EngineConnection) {}

  /** A container that is not started, and that has none of the limits of a sandbox. */
  create(options: Docker.ContainerCreateOptions): Promise<Docker.Container> {
    const { docker, scope, lifetime } = this.connection;
    // Not abortable: the engine would still make the container, and we would not learn its id.
    return lifetime.track(async () => {
      const creating = docker.createContainer({ ...options, Labels: containerLabels(scope) });
      const container = await callEngine('create a container', creating);
      this.#stdins.set(container, undefined);
      return container;
    });
  }

  /**
   * A container that waits for commands. Its main process reads a connection that we hold open, so it
   * ends, and the engine removes it, however our process ends.
   */
  async start(
    image: string,
    purpose: 'install' | 'run',
    hostAccess: HostAccess = {},
  ): Promise<Docker.Container> {
    const { scope, lifetime } = this.connection;
    const container = await this.create({
      Image: image,
      Entrypoint: ['/bin/sh', '-c', 'while read -r line; do :; done'],
      Cmd: [],
      WorkingDir: '/',
      OpenStdin: true,
      StdinOnce: true,
      Healthcheck: { Test: ['NONE'] },
      ...(purpose === 'run' && { Hostname: 'localhost' }),
      HostConfig: hostConfig(scope, purpose, hostAccess),
    });
    await lifetime.track(() => callEngine('start a container', this.#attachAndStart(container)));
    return container;
  }

  async remove(container: Docker.Container): Promise<void> {
    if (!this.#stdins.has(container)) return;
    // If this fails, closing its stdin or the next run removes it, and the caller's own result matters more.
    await removeContainer(container).catch(() => {});
    this.#stdins.get(container)?.destroy();
    this.#stdins.delete(container);
  }

  async removeAll(): Promise<void> {
    await Promise.all([...this.#stdins.keys()].map((container) => this.remove(container)));
  }

  async #attachAndStart(container: Docker.Container): Promise<void> {
    const options = { stream: true, stdin: true, stdout: true, hijack: true };
    const stdin = (await container.attach(options)) as Socket;
    this.#stdins.set(container, stdin);
    // A broken connection shows in the next request. Over SSH it is a channel, which has no `unref`.
    stdin
      .on('error', () => {})
      .resume()
      .unref?.();
    await container.start();
  }
}

function hostConfig(
  scope: string,
  purpose: 'install' | 'run',
  { folders = [], network }: HostAccess,
): Docker.HostConfig {
  // Volumes rather than tmpfs, which the engine cannot copy files to or from.
  const volume = (Target: string, Source = ''): Docker.MountSettings => ({
    Type: 'volume',
    Source,
    Target,
    VolumeOptions: {
      NoCopy: false,
      Labels: { [SCOPE_LABEL]: scope },
      DriverConfig: { Name: 'local', Options: {} },
    },
  });
  const shown = folders.map(
    (path): Docker.MountSettings => ({ Type: 'bind', Source: path, Target: path, ReadOnly: true }),
  );
  const memory = memoryLimit() ?? MEMORY_BYTES;
  const downloads = volume(`${ISOLATED.root}/cache`, `featcarve-downloads-${scope}`);
  return {
    AutoRemove: true,
    Init: true,
    CapDrop: ['ALL'],
    SecurityOpt: ['no-new-privileges'],
    Memory: memory,
    MemorySwap: memory,
    PidsLimit: MAX_PROCESSES,
    LogConfig: { Type: 'none', Config: {} },
    // The host's network reaches a proxy or index on its loopback, and works on engines without a bridge.
    NetworkMode: purpose === 'install' || network ? 'host' : 'none',
    ReadonlyRootfs: purpose === 'run',
    Mounts: [volume(ISOLATED.root), volume(ISOLATED.temp), ...(purpose === 'install' ? [downloads] : shown)],
  };
}
