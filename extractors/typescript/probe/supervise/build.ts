import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { readEntry, writeTree } from '../../../../tree/disk.js';
import type { TreeFile } from '../../../../tree/tree.js';
import type { Job } from '../protocol/job.js';

/** What a step did to the workspace. */
interface Effect {
  written: Map<string, TreeFile>;
  deleted: string[];
}

const MAX_BYTES = 16 * 1024 * 1024;
const COMPILED_TEST = /(^|[/._-])(tests?|specs?)([/._-].*)?\.[cm]?js$/;
const TOOL_CACHE = /(^|\/)node_modules\/\.(cache|vite[\w-]*)$/;

/** Runs the project's build. A step whose inputs are those of an earlier run only gets its files back. */
export async function build({ build: steps, buildKeys = [], workspace, cache }: Job): Promise<void> {
  // Over the files of an earlier build, a step may leave out what is up to date.
  const mark = join(dirname(workspace), 'built');
  let mayKeep = !existsSync(mark);
  if (buildKeys.length > 0) writeFileSync(mark, '');

  for (const [place, step] of steps.entries()) {
    const kept = buildKeys[place] && join(cache, 'builds', buildKeys[place]);
    if (kept && existsSync(kept)) {
      await repeat(workspace, deserialize(readFileSync(kept)));
      continue;
    }
    const before = kept && mayKeep ? stampsUnder(workspace) : undefined;
    // A compiler reports type errors with its status, and writes its output all the same. So only the tests judge it.
    const { status } = spawnSync('/bin/sh', ['-c', step], { stdio: ['ignore', 2, 2] });
    const effect = before && status === 0 ? effectSince(workspace, before) : undefined;
    // What later steps make may come from this one's files.
    mayKeep = effect !== undefined && isRepeatable(effect, workspace);
    if (kept && effect && mayKeep) keep(kept, effect);
  }
}

function stampsUnder(
  workspace: string,
  folder = '',
  stamps = new Map<string, string>(),
): Map<string, string> {
  for (const name of readdirSync(join(workspace, folder))) {
    const path = join(folder, name);
    const stats = lstatSync(join(workspace, path), { bigint: true });
    if (!stats.isDirectory()) stamps.set(path, `${stats.ino} ${stats.ctimeNs}`);
    else if (!TOOL_CACHE.test(path)) stampsUnder(workspace, path, stamps);
  }
  return stamps;
}

function effectSince(workspace: string, before: ReadonlyMap<string, string>): Effect {
  const after = stampsUnder(workspace);
  const read = (path: string): TreeFile => readEntry(join(workspace, path), lstatSync(join(workspace, path)));
  const changed = [...after.keys()].filter((path) => before.get(path) !== after.get(path));
  return {
    written: new Map(changed.map((path) => [path, read(path)])),
    deleted: [...before.keys()].filter((path) => !after.has(path)),
  };
}

/** Neither the tests nor the workspace's path are part of a key. */
function isRepeatable({ written }: Effect, workspace: string): boolean {
  let size = 0;
  for (const [path, { bytes }] of written) {
    size += bytes.length;
    if (COMPILED_TEST.test(path) || bytes.includes(workspace)) return false;
  }
  return size <= MAX_BYTES;
}

function keep(path: string, effect: Effect): void {
  // Such a step has its effect elsewhere, as on an empty folder.
  if (effect.written.size === 0) return;
  const partial = `${path}.${randomUUID()}`;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(partial, serialize(effect));
  renameSync(partial, path);
}

async function repeat(workspace: string, { written, deleted }: Effect): Promise<void> {
  for (const path of deleted) rmSync(join(workspace, path), { force: true });
  await writeTree(workspace, written);
}
