// Which Node.js a project gets.

import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { execa } from 'execa';
import semver from 'semver';
import { unique } from '../../../../base/collections.js';
import { UsageError } from '../../../../base/errors.js';
import type { Tree } from '../../../../tree/tree.js';
import { joinPath, readText, withParents } from '../../../shared/config/files.js';
import { stringAt } from '../../../shared/config/values.js';
import { pathFolders } from '../../../shared/services/platform.js';
import { readManifest } from '../project/manifest.js';

/** The oldest that featcarve's programs run on. */
const OLDEST = 18;
const WITHOUT_A_DAY = 22;

export interface NodePreference {
  /** The best first. */
  majors: number[];
  /** What the project says that it needs. */
  range?: string;
  /** The user's own choice, which nothing replaces: a version or a path. */
  demanded?: string;
}

export interface HostNode {
  path: string;
  version: string;
  npm: string | undefined;
}

/** A pinned version, then those of CI, then the long-term release of the commit's day. */
export function preferenceOfProject(
  tree: Tree,
  folder: string,
  { inCi, day, demanded }: { inCi: readonly string[]; day?: string; demanded?: string },
): NodePreference {
  const folders = withParents(folder);
  const pinned = folders.flatMap((each) => [
    ...['.nvmrc', '.node-version'].map((name) => readText(tree, joinPath(each, name))),
    stringAt(readManifest(tree, each), 'volta', 'node'),
  ]);
  const engines = folders.map((each) => stringAt(readManifest(tree, each), 'engines', 'node')).find(Boolean);
  const range = semver.validRange(engines) ? engines : undefined;
  const ofDay = day ? longTermOn(day) : WITHOUT_A_DAY;
  const tested = majorsIn(inCi).filter((major) => major % 2 === 0 && major <= ofDay);
  const fallbacks = [Math.max(ofDay, OLDEST), ofDay + 2, ofDay - 2];
  const majors = unique([...majorsIn(pinned), ...tested.sort((a, b) => b - a), ...fallbacks]).filter(
    (major) => major >= OLDEST,
  );
  const allowed = majors.filter((major) => !range || semver.intersects(range, `${major}.x`));
  return { majors: allowed.length > 0 ? allowed : majors, range, demanded };
}

/** An even release gets long-term support in October: 20 in 2023, and 22 in 2024. */
function longTermOn(day: string): number {
  const [year = 0, month = 0] = day.split('-').map(Number);
  return 2 * (year - (month > 10 ? 2013 : 2014));
}

function majorsIn(texts: readonly (string | undefined)[]): number[] {
  return texts.flatMap((text) => /(?:^|node:)\s*v?(\d+)/.exec(text ?? '')?.[1] ?? []).map(Number);
}

export function imageFor({ majors, demanded }: NodePreference): string {
  if (demanded?.includes('/'))
    throw new UsageError(
      `Docker cannot use ${demanded}, a program of this machine. Give "node" as a version, such as 22.`,
    );
  return `node:${demanded?.replace(/^v/, '') ?? majors[0] ?? WITHOUT_A_DAY}-slim`;
}

export async function chooseOnHost({ majors, range, demanded }: NodePreference): Promise<HostNode> {
  const found = demanded?.includes('/') ? await describeNodes([resolve(demanded)]) : await findNodes();
  const fitting = (wanted: string | undefined, among: HostNode[]): HostNode[] =>
    among.filter(({ version }) => !wanted || semver.satisfies(version, wanted));
  const allowed = demanded
    ? fitting(demanded.includes('/') ? undefined : demanded, found)
    : fitting(range, found);
  const preferred = majors.flatMap((major) => fitting(`${major}.x`, allowed));
  const [node] = [...preferred, ...allowed, ...(demanded ? [] : found)];
  if (node) return node;
  const versions = (await findNodes()).map(({ version }) => version).join(', ');
  throw new UsageError(
    `This machine has no Node.js ${demanded} (${OLDEST} or later), only ${versions}. Install it, change "node" in repos.yaml, or use --runtime docker.`,
  );
}

/** The one that runs featcarve, those on PATH, and those of version managers. */
export function findNodes(): Promise<HostNode[]> {
  const home = homedir();
  const managed = [
    [join(process.env.NVM_DIR ?? join(home, '.nvm'), 'versions/node'), 'bin'],
    [join(home, '.local/share/fnm/node-versions'), 'installation/bin'],
    [join(home, '.local/share/mise/installs/node'), 'bin'],
    [join(home, '.asdf/installs/nodejs'), 'bin'],
    [join(home, '.volta/tools/image/node'), 'bin'],
  ].flatMap(([parent = '', bin = '']) =>
    (existsSync(parent) ? readdirSync(parent) : []).map((name) => join(parent, name, bin)),
  );
  return describeNodes([
    process.execPath,
    ...[...pathFolders(), ...managed].map((folder) => join(folder, 'node')),
  ]);
}

async function describeNodes(paths: readonly string[]): Promise<HostNode[]> {
  const real = unique(paths.filter(existsSync).map((path) => realpathSync(path)));
  const found = (await Promise.all(real.map(describeNode))).filter((node) => node !== undefined);
  return [...new Map(found.map((node) => [node.path, node])).values()];
}

/** It is asked for its own path, since a version manager puts a script in its place. */
async function describeNode(program: string): Promise<HostNode | undefined> {
  const ask = async (): Promise<string[]> =>
    (
      await execa(program, ['-p', 'process.versions.node + "\\n" + process.execPath'], {
        reject: false,
        timeout: 20_000,
      })
    ).stdout?.split('\n') ?? [];
  const [version = '', path = ''] =
    program === process.execPath ? [process.versions.node, program] : await ask();
  if (!semver.valid(version) || semver.major(version) < OLDEST) return undefined;
  const npm = [dirname(path), ...pathFolders()].map((folder) => join(folder, 'npm')).find(existsSync);
  return { path, version, npm: npm && realpathSync(npm) };
}

/** The folders that it and its npm need. Their parent may be the user's home, and is not shared whole. */
export function foldersOf({ path, npm }: HostNode): string[] {
  const beside = ['lib', 'include/node'].map((name) => join(dirname(path), '..', name));
  const ofNpm = npm?.endsWith('/bin/npm-cli.js') ? dirname(dirname(npm)) : npm;
  return [path, ...beside, ...(ofNpm ? [ofNpm] : [])].filter(existsSync);
}
