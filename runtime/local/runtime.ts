import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { cachePath } from '../../base/locations.js';
import { withLock } from '../../base/lock.js';
import { digest } from '../../base/owner.js';
import { Lifetime } from '../lifetime.js';
import type { Environment, Install, Runtime, Sandbox } from '../runtime.js';
import { probeBubblewrap } from './bubblewrap.js';
import { makeScratch, makeTagged, removeFolder, removeOrphans, removeScratch } from './folders.js';
import { createSandbox, type Host, type SandboxPlan } from './sandbox.js';

export async function openLocalRuntime(signal: AbortSignal | undefined): Promise<Runtime> {
  const [bubblewrap] = await Promise.all([probeBubblewrap(), removeOrphans()]);
  return new LocalRuntime({ bubblewrap, lifetime: new Lifetime(signal) });
}

class LocalRuntime implements Runtime {
  readonly kind = 'local';
  readonly identity: string;
  readonly notIsolated: string | undefined;
  readonly #scratch = new Set<string>();

  constructor(private readonly host: Host) {
    const { bubblewrap } = host;
    // An environment holds its own path, which differs between the two.
    const seenFrom = bubblewrap.status === 'ready' ? 'bubblewrap' : `plain-${digest(cachePath())}`;
    this.identity = `local-${process.platform}-${process.arch}-${seenFrom}`;
    this.notIsolated =
      bubblewrap.status === 'ready'
        ? undefined
        : `Repository code can reach your files and the network, because ${bubblewrap.reason}.`;
  }

  trialInstall<T>(install: Install<T>): Promise<T> {
    return this.#withScratch((folder) => this.#install(join(folder, 'prefix'), install));
  }

  async provide(key: string, install: Install<unknown>): Promise<Environment> {
    const { lifetime } = this.host;
    const folder = cachePath('environments', /^\w[\w.-]{0,199}$/.test(key) ? key : digest(key));
    const prefix = join(folder, 'prefix');
    const complete = join(folder, 'complete');
    // Built in place: an environment cannot be moved, since its scripts hold its path.
    const build = async (): Promise<void> => {
      if (existsSync(complete)) return;
      await removeFolder(folder);
      await makeTagged(folder);
      await this.#install(prefix, install).catch(async (error: unknown) => {
        await removeFolder(folder);
        throw error;
      });
      await writeFile(complete, '');
    };
    await lifetime.guard(async () => existsSync(complete) || withLock(folder, lifetime.signal, build));
    return {
      withSandbox: ({ shared, hostAccess }, work) => {
        const cache = shared && !hostAccess ? join(folder, 'shared') : undefined;
        return this.#withSandbox({ platform: install.platform, prefix, cache, hostAccess }, work);
      },
    };
  }

  async close(): Promise<void> {
    await this.host.lifetime.end();
    await Promise.all([...this.#scratch].map(removeScratch));
  }

  async #install<T>(prefix: string, install: Install<T>): Promise<T> {
    const { platform, access } = install;
    const downloads = cachePath('environments', '.downloads');
    await this.host.lifetime.track(() => makeTagged(downloads));
    const cache = join(downloads, 'files');
    return this.#withSandbox({ platform, access, prefix, cache }, (sandbox) => install.steps(sandbox));
  }

  #withSandbox<T>(plan: SandboxPlan, work: (sandbox: Sandbox) => Promise<T>): Promise<T> {
    return this.#withScratch(async (folder) => work(await createSandbox(this.host, folder, plan)));
  }

  #withScratch<T>(work: (folder: string) => Promise<T>): Promise<T> {
    return this.host.lifetime.guard(async () => {
      const folder = await makeScratch();
      this.#scratch.add(folder);
      try {
        return await work(folder);
      } finally {
        await removeScratch(folder);
        this.#scratch.delete(folder);
      }
    });
  }
}
