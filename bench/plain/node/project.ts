// A Node.js project as its developers have it: one folder, installed in place by its own package manager.
import { cp, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { cachePath } from '../../../base/locations.js';
import type { NodeRepository } from '../../harness/stored.js';
import { unpackSource } from '../files.js';

export interface PlainProject {
  repository: NodeRepository;
  folder: string;
  signal: AbortSignal;
}

type Installer = NodeRepository['environment']['installer'];

const LOCK_FILES = { npm: 'package-lock.json', pnpm: 'pnpm-lock.yaml', yarn: 'yarn.lock' };

function installCommand({ name, version = '', args = [] }: Installer): string[] {
  // `npm ci` refuses a lock file once a dependency on `latest` has had a new release.
  if (name === 'npm') return ['npm', 'install', '--ignore-scripts', ...args];
  if (name === 'pnpm') return ['npx', '--yes', `pnpm@${version}`, 'install', '--ignore-scripts'];
  return version.startsWith('1')
    ? ['npx', '--yes', `yarn@${version}`, 'install', '--ignore-scripts', '--ignore-engines']
    : ['npx', '--yes', '--package', `@yarnpkg/cli-dist@${version}`, 'yarn', 'install', '--mode=skip-build'];
}

/** With the Node.js that featcarve has downloaded for it, if any. */
export function pathFor({ repository }: PlainProject): string {
  return `${cachePath('node', `v${repository.environment.node}`, 'bin')}:${process.env.PATH}`;
}

export async function install(project: PlainProject): Promise<void> {
  const { repository, folder, signal } = project;
  const { installer } = repository.environment;
  const cwd = join(folder, installer.folder);
  await unpackSource(repository, folder);
  await cp(join(repository.folder, 'requirements.lock'), join(cwd, LOCK_FILES[installer.name]));
  const [program = '', ...args] = installCommand(installer);
  const env = {
    PATH: pathFor(project),
    YARN_NODE_LINKER: 'node-modules',
    YARN_ENABLE_IMMUTABLE_INSTALLS: '0',
  };
  await execa(program, args, { cwd, env, cancelSignal: signal });
}

/** Keeps only the installed packages, and copies a workspace in around them. */
export async function replaceFiles({ folder }: PlainProject, workspace: string): Promise<void> {
  async function clear(path: string): Promise<void> {
    for (const entry of await readdir(path, { withFileTypes: true })) {
      if (entry.name === 'node_modules') continue;
      await (entry.isDirectory() ? clear(join(path, entry.name)) : rm(join(path, entry.name)));
    }
  }
  await clear(folder);
  await cp(workspace, folder, { recursive: true, verbatimSymlinks: true });
}
