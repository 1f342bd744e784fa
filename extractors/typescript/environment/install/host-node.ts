// Finds a Node.js for the local runtime.

import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { execa } from 'execa';
import semver from 'semver';
import { unique } from '../../../../base/collections.js';
import { UsageError } from '../../../../base/errors.js';
import { pathFolders } from '../../../shared/services/platform.js';
import { downloadNode, HOW_TO_GET_NODE } from './download-node.js';
import { type NodePreference, OLDEST } from './node.js';

export interface HostNode {
  path: string;
  version: string;
  npm: string | undefined;
}

/** The version that Docker would use, from this machine or downloaded. Failing that, the best that is here. */
export async function chooseOnHost(
  { majors, range, demanded }: NodePreference,
  warn: (message: string) => void,
): Promise<HostNode> {
  if (demanded?.includes('/')) {
    const [node] = await describeNodes([resolve(demanded)]);
    if (node) return node;
    throw new UsageError(`${demanded} is not Node.js ${OLDEST} or later. Correct "node" in repos.yaml.`);
  }
  const fitting = (wanted: string | undefined, among: HostNode[]): HostNode[] =>
    among.filter(({ version }) => !wanted || semver.satisfies(version, wanted));
  const found = await findNodes();
  const allowed = fitting(demanded ?? range, found);
  const best = demanded?.replace(/^v/, '') ?? String(majors[0]);
  const [exact] = fitting(best, allowed);
  if (exact) return exact;

  const downloaded = Number.parseInt(best, 10) >= OLDEST ? await downloadNode(best, warn) : undefined;
  const [node] = [
    ...(downloaded ? await describeNodes([downloaded]) : []),
    ...majors.flatMap((major) => fitting(`${major}.x`, allowed)),
    ...(demanded ? [] : [...allowed, ...found]),
  ];
  if (node) return node;
  const versions = unique(found.map(({ version }) => version)).join(', ');
  throw new UsageError(
    `This machine has no Node.js ${demanded} (${OLDEST} or later), only ${versions}. ${HOW_TO_GET_NODE}`,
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
