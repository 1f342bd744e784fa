import { mkdir, realpath, symlink } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { ownedName } from '../../base/owner.js';
import { checkPaths, readTree, writeTree } from '../../tree/disk.js';
import { nestTree, type Tree, unnestTree } from '../../tree/tree.js';
import { checkFreeSpace } from '../disk-space.js';
import { baseVariables, ISOLATED, launcher, type SandboxPaths, withinRoot } from '../layout.js';
import type { Lifetime } from '../lifetime.js';
import type { Command, HostAccess, PackageAccess, Platform, Sandbox } from '../runtime.js';
import { type Bubblewrap, bubblewrapOptions, type SandboxMounts } from './bubblewrap.js';
import { MARKER } from './leftovers.js';
import { type Launch, runProcess } from './process.js';
import { makeShortTemp } from './temp.js';

export interface Host {
  bubblewrap: Bubblewrap;
  lifetime: Lifetime;
}

export interface SandboxPlan {
  platform: Platform;
  /** The environment's folder on the host. */
  prefix: string;
  /** The host's folder behind `cache/`, if that is to last. */
  cache?: string;
  /** Given for an install only. */
  access?: PackageAccess;
  hostAccess?: HostAccess;
}

const CACHE = 'cache/';

/** Sets a sandbox up in an empty folder, which the caller gives to `removeScratch`. */
export async function createSandbox(
  { bubblewrap, lifetime }: Host,
  folder: string,
  plan: SandboxPlan,
): Promise<Sandbox> {
  const isolated = bubblewrap.status === 'ready';
  const shortTemp = isolated ? undefined : await makeShortTemp(folder);
  const view = await prepareView(folder, shortTemp ?? join(folder, 'tmp'), plan);
  const layout: SandboxPaths = isolated
    ? ISOLATED
    : { ...ISOLATED, root: view.root, prefix: view.prefix, temp: view.temp };
  if (view.cache && !isolated) await symlink(view.cache, join(view.root, 'cache'));

  function launch(command: Command): Launch {
    const argv = launcher(layout, command.cwd, command.argv);
    const env = { ...baseVariables(layout), ...plan.access?.env, ...command.env };
    const marker = `${basename(folder)}/${ownedName()}`;
    if (!isolated) return { argv, env: { ...env, [MARKER]: marker }, marker };
    const descriptor = bubblewrapOptions(view, env);
    const first = command.supervises ? ['--as-pid-1'] : [];
    return {
      argv: [bubblewrap.program, ...first, '--args', '3', '--', ...argv],
      env: {},
      descriptor,
      marker,
    };
  }

  return {
    root: layout.root,
    prefix: layout.prefix,
    write: (files) => lifetime.track(() => write(view, files)),
    read: (path) => lifetime.track(() => read(view, withinRoot(path))),
    run: (command) =>
      lifetime.track(async () => {
        const result = await runProcess(launch(command), command, lifetime.signal);
        await checkFreeSpace(dirname(folder), result);
        if (shortTemp) await checkFreeSpace(dirname(shortTemp), result);
        return result;
      }),
  };
}

async function prepareView(folder: string, temp: string, plan: SandboxPlan): Promise<SandboxMounts> {
  const { platform, prefix, cache, access, hostAccess } = plan;
  const root = join(folder, 'root');
  for (const path of [join(root, 'home'), temp, prefix, ...(cache ? [cache] : [])])
    await mkdir(path, { recursive: true });
  return {
    root,
    temp,
    prefix: await realpath(prefix),
    cache: cache && (await realpath(cache)),
    readable: [...platform.hostPaths, ...(access?.paths ?? []), ...(hostAccess?.folders ?? [])],
    masked: access ? [] : platform.maskedPaths,
    installing: access !== undefined,
    online: access !== undefined || hostAccess?.network === true,
  };
}

async function write({ root, cache }: SandboxMounts, files: Tree): Promise<void> {
  if (!cache) return writeTree(root, files);
  checkPaths(files);
  await writeTree(root, new Map([...files].filter(([path]) => !path.startsWith(CACHE))));
  await writeTree(cache, unnestTree('cache', files));
}

async function read({ root, cache }: SandboxMounts, folder: string): Promise<Tree> {
  if (cache && folder === '') {
    const own = [...(await readTree(root))].filter(([path]) => path !== 'cache');
    return new Map([...own, ...nestTree('cache', await readTree(cache))]);
  }
  const path =
    cache && `${folder}/`.startsWith(CACHE) ? join(cache, folder.slice(CACHE.length)) : join(root, folder);
  // A command may have put a symlink on the way, which we would follow on the host.
  return (await realpath(path).catch(() => undefined)) === path ? readTree(path, 'results') : new Map();
}
