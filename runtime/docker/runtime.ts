import type Docker from 'dockerode';
import { withLock } from '../../base/lock.js';
import { digest } from '../../base/owner.js';
import { baseVariables, ISOLATED } from '../layout.js';
import { Lifetime } from '../lifetime.js';
import type { Environment, HostAccess, Install, Installed, Runtime } from '../runtime.js';
import { copyAccess } from './access.js';
import { removeOrphans } from './clean.js';
import { Containers, type EngineConnection } from './containers.js';
import { callEngine, type Engine } from './engine.js';
import { currentScope, imageTag, OWNER_LABEL } from './labels.js';
import { Pool } from './pool.js';
import { containerSandbox } from './sandbox.js';
import { findImage, provideSystem, type SystemImage } from './system.js';

const EMPTY_EACH = 'for folder; do find "$folder" -mindepth 1 -delete; done';

export async function openDockerRuntime(
  engine: Engine,
  baseImage: string | undefined,
  signal: AbortSignal | undefined,
): Promise<Runtime> {
  const connection = { docker: engine.docker, scope: currentScope(), lifetime: new Lifetime(signal) };
  await removeOrphans(connection.docker, connection.scope);
  return new DockerRuntime(connection, engine, baseImage);
}

class DockerRuntime implements Runtime {
  readonly kind = 'docker';
  readonly identity: string;
  readonly cores: number | undefined;
  readonly notIsolated = undefined;
  readonly #containers: Containers;
  readonly #pools = new Map<string, Pool>();

  constructor(
    private readonly connection: EngineConnection,
    engine: Engine,
    private readonly baseImage: string | undefined,
  ) {
    this.identity = `docker-${digest(engine.id, baseImage ?? '')}`;
    this.cores = engine.cores;
    this.#containers = new Containers(connection);
    connection.lifetime.signal.addEventListener('abort', () => void this.#containers.removeAll());
  }

  trialInstall<T>(install: Install<T>): Promise<T> {
    return this.connection.lifetime.guard(async () => {
      const system = await this.#system(install);
      return this.#withContainer(system.tag, 'install', (container) =>
        this.#install(container, system, install),
      );
    });
  }

  provide(key: string, install: Install<Installed | undefined>): Promise<Environment> {
    const { docker, scope, lifetime } = this.connection;
    return lifetime.guard(async () => {
      const system = await this.#system(install);
      const tag = imageTag('environment', scope, system.tag, key);
      await withLock(tag, lifetime.signal, async () => {
        if (await findImage(docker, tag)) return;
        await this.#withContainer(system.tag, 'install', async (container) => {
          const { emptiedPaths = [] } = (await this.#install(container, system, install)) ?? {};
          await callEngine('save the environment', this.#commitPrefix(container, system, emptiedPaths, tag));
        });
      });
      return this.#environment(tag, system);
    });
  }

  async close(): Promise<void> {
    await this.connection.lifetime.end();
    await this.#containers.removeAll();
  }

  #system({ platform, access }: Install<unknown>): Promise<SystemImage> {
    const image = this.baseImage ?? platform.image;
    return this.connection.lifetime.track(() =>
      provideSystem(this.connection, { ...platform, image }, access),
    );
  }

  async #install<T>(container: Docker.Container, system: SystemImage, install: Install<T>): Promise<T> {
    const { lifetime } = this.connection;
    const copying = copyAccess(container, install.access.paths, lifetime.signal);
    await callEngine('copy certificates into a container', copying);
    const variables = { ...baseVariables(ISOLATED, system.path), ...install.access.env };
    return install.steps(containerSandbox(container, variables, lifetime));
  }

  /**
   * Commits a fresh container that holds only the prefix. The one that ran the install has seen the source
   * and the host's settings, and no list of things to delete from it could be known to be complete.
   */
  async #commitPrefix(
    installed: Docker.Container,
    system: SystemImage,
    emptied: readonly string[],
    name: string,
  ): Promise<void> {
    const abortSignal = this.connection.lifetime.signal;
    const fresh = await this.#containers.create({
      Image: system.tag,
      Entrypoint: [''],
      Cmd: ['/bin/sh', '-ec', EMPTY_EACH, 'sh', ...emptied],
      HostConfig: { NetworkMode: 'none' },
    });
    try {
      await fresh.start({ abortSignal });
      const { StatusCode } = await fresh.wait({ abortSignal });
      if (StatusCode !== 0) throw new Error(`${emptied.join(', ')} could not be emptied`);
      const prefix = await installed.getArchive({ path: ISOLATED.prefix, abortSignal });
      await fresh.putArchive(prefix, { path: '/', abortSignal });
      const [repo, tag] = name.split(':');
      const changes = `LABEL ${OWNER_LABEL}=""\nCMD ["/bin/sh"]`;
      await fresh.commit({ repo, tag, changes, abortSignal });
    } finally {
      await this.#containers.remove(fresh);
    }
  }

  #environment(tag: string, system: SystemImage): Environment {
    const { lifetime } = this.connection;
    const pool = this.#pools.get(tag) ?? new Pool(this.#containers, tag, lifetime.signal);
    this.#pools.set(tag, pool);
    const variables = baseVariables(ISOLATED, system.path);
    return {
      withSandbox: ({ shared, hostAccess }, work) => {
        const enter = (container: Docker.Container): ReturnType<typeof work> =>
          work(containerSandbox(container, variables, lifetime));
        return lifetime.guard(() =>
          shared && !hostAccess ? pool.use(enter) : this.#withContainer(tag, 'run', enter, hostAccess),
        );
      },
    };
  }

  async #withContainer<T>(
    image: string,
    purpose: 'install' | 'run',
    work: (container: Docker.Container) => Promise<T>,
    hostAccess?: HostAccess,
  ): Promise<T> {
    const container = await this.#containers.start(image, purpose, hostAccess);
    try {
      return await work(container);
    } finally {
      await this.#containers.remove(container);
    }
  }
}
