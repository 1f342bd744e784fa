import { posix } from 'node:path';
import { buffer } from 'node:stream/consumers';
import type Docker from 'dockerode';
import PQueue from 'p-queue';
import { excess } from '../../base/size-limits.js';
import { packTree, unpackTree } from '../../tree/archive.js';
import { type Tree, unnestTree } from '../../tree/tree.js';
import { checkByWriting } from '../disk-space.js';
import { ISOLATED, NOBODY, withinRoot } from '../layout.js';
import type { Lifetime } from '../lifetime.js';
import type { Sandbox } from '../runtime.js';
import { callEngine, describe, tolerate } from './engine.js';
import { runCommand } from './exec.js';

export function containerSandbox(
  container: Docker.Container,
  variables: Record<string, string>,
  lifetime: Lifetime,
): Sandbox {
  const { signal } = lifetime;
  // One thing at a time: the end of a command kills every process in the container.
  const commands = new PQueue({ concurrency: 1 });
  return {
    root: ISOLATED.root,
    prefix: ISOLATED.prefix,
    write: (files) =>
      lifetime.track(() => callEngine('copy files into a container', write(container, files, signal))),
    read: (folder) =>
      lifetime.track(() => callEngine('copy files from a container', read(container, folder, signal))),
    run: (command) => {
      const complete = { ...command, env: { ...variables, ...command.env } };
      return commands.add(() =>
        lifetime.track(async () => {
          const result = await callEngine('run a command', runCommand(container, complete, signal));
          await checkByWriting(result, (files) => write(container, files, signal));
          return result;
        }),
      );
    },
  };
}

async function write(container: Docker.Container, files: Tree, abortSignal: AbortSignal): Promise<void> {
  if (files.size === 0) return;
  // The entries for folders also replace any symlink that a command left in their place.
  const tar = await packTree(files, { owner: NOBODY, mtime: new Date() });
  await container.putArchive(tar, { path: ISOLATED.root, abortSignal });
}

async function read(container: Docker.Container, folder: string, abortSignal: AbortSignal): Promise<Tree> {
  const path = posix.join(ISOLATED.root, withinRoot(folder));
  const archive = await container.getArchive({ path, abortSignal }).catch((error) => {
    // A missing container is a 404 too, and must not pass for an empty folder.
    if (/no such container: \w+$/i.test(describe(error))) throw error;
    return tolerate(404, ...(/not a directory/.test(describe(error)) ? [500] : []))(error);
  });
  if (!archive) return new Map();
  return unnestTree(posix.basename(path), await unpackTree(await buffer(limited(archive, folder))));
}

async function* limited(archive: NodeJS.ReadableStream, folder: string): AsyncGenerator<string | Buffer> {
  let bytes = 0;
  for await (const chunk of archive) {
    bytes += chunk.length;
    const problem = excess(bytes, 'results');
    if (problem) throw new Error(`${folder} ${problem}`);
    yield chunk;
  }
}
