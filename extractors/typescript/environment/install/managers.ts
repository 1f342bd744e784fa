// What differs between npm, pnpm, Yarn 1 and the later Yarns.

import semver from 'semver';
import type { Tree } from '../../../../tree/tree.js';
import { joinPath, readText } from '../../../shared/config/files.js';
import { stringAt } from '../../../shared/config/values.js';
import type { TypeScriptSettings } from '../../settings/schema.js';
import { dependenciesOf, readManifest } from '../project/manifest.js';
import { ownFolders, PNPM_WORKSPACE } from '../project/workspaces.js';

export type InstallerChoice = TypeScriptSettings['installer'];

export interface Manager {
  lockFile: string;
  /** The npm package that holds its program. */
  package?: string;
  /** Shell lines that hand it npm's settings, and its cache under `$downloads`. */
  settings: string[];
  /** Completes the lock file, or writes one. */
  lock: string[];
  /** The options under which it takes no release after a moment. */
  before?(moment: Date): string[];
  /** Installs exactly the lock file, and runs no script. */
  install: string[];
}

export const SHRINKWRAP = 'npm-shrinkwrap.json';

const NPM_OPTIONS = ['--ignore-scripts', '--include=dev', '--package-lock=true', '--engine-strict=false'];
const PNPM_OPTIONS = [
  '--ignore-scripts',
  '--config.engine-strict=false',
  '--config.lockfile=true',
  '--config.strict-peer-dependencies=false',
  // Hard links would tie the environment to the store, and a global virtual store would leave it outside.
  '--config.package-import-method=copy',
  '--config.enable-global-virtual-store=false',
];
const YARN_1 = [
  'yarn',
  'install',
  '--ignore-scripts',
  '--ignore-engines',
  '--non-interactive',
  '--production=false',
];

const NPM: Manager = {
  lockFile: 'package-lock.json',
  settings: [],
  lock: ['npm', 'install', '--package-lock-only', ...NPM_OPTIONS],
  before: (moment) => [`--before=${moment.toISOString()}`],
  install: ['npm', 'ci', ...NPM_OPTIONS],
};

const PNPM: Manager = {
  lockFile: 'pnpm-lock.yaml',
  package: 'pnpm',
  settings: [
    'export npm_config_store_dir="$downloads/pnpm" npm_config_cache_dir="$downloads/pnpm-metadata"',
    'export pnpm_config_store_dir="$downloads/pnpm" pnpm_config_registry="$registry"',
  ],
  lock: ['pnpm', 'install', '--lockfile-only', '--no-frozen-lockfile', ...PNPM_OPTIONS],
  before: (moment) => [
    `--config.minimum-release-age=${Math.max(0, Math.floor((Date.now() - moment.getTime()) / 60_000))}`,
  ],
  install: ['pnpm', 'install', '--frozen-lockfile', ...PNPM_OPTIONS],
};

const YARN_CLASSIC: Manager = {
  lockFile: 'yarn.lock',
  package: 'yarn',
  settings: ['export YARN_CACHE_FOLDER="$downloads/yarn-1" YARN_REGISTRY="$registry" YARN_IGNORE_PATH=1'],
  lock: YARN_1,
  install: [...YARN_1, '--pure-lockfile'],
};

const YARN: Manager = {
  lockFile: 'yarn.lock',
  package: '@yarnpkg/cli-dist',
  settings: [
    'export YARN_GLOBAL_FOLDER="$downloads/yarn" YARN_NPM_REGISTRY_SERVER="$registry" YARN_ENABLE_GLOBAL_CACHE=1',
    'export YARN_NODE_LINKER=node-modules YARN_NM_MODE=classic YARN_ENABLE_TELEMETRY=0 YARN_ENABLE_IMMUTABLE_INSTALLS=0',
    `[ -z "$HTTPS_PROXY$https_proxy" ] || export YARN_HTTPS_PROXY="\${HTTPS_PROXY:-$https_proxy}"`,
    '[ -f yarn.lock ] || : >yarn.lock',
  ],
  lock: ['yarn', 'install', '--mode=update-lockfile'],
  install: ['yarn', 'install', '--immutable', '--mode=skip-build'],
};

export function managerOf({ name, version = '' }: InstallerChoice): Manager {
  if (name === 'yarn') return /^1(\.|$)/.test(version) ? YARN_CLASSIC : YARN;
  return name === 'pnpm' ? PNPM : NPM;
}

/** The one whose lock file the project has. Without any it is npm, which can install the versions of a past day. */
export function chooseInstaller(tree: Tree, folder: string): InstallerChoice {
  const text = (name: string): string | undefined => readText(tree, joinPath(folder, name));
  const [, declared, pinned] =
    /^(\w+)@(\d+\.\d+\.\d+)(\+|$)/.exec(stringAt(readManifest(tree, folder), 'packageManager') ?? '') ?? [];
  const locks = {
    pnpm: text(PNPM.lockFile),
    yarn: text(YARN.lockFile),
    npm: text(NPM.lockFile) ?? text(SHRINKWRAP),
  };
  const locked = (['npm', 'pnpm', 'yarn'] as const).filter((name) => locks[name] !== undefined);
  const ranges = ownFolders(tree, folder).flatMap((each) => [
    ...dependenciesOf(readManifest(tree, each)).values(),
  ]);
  const isBeyondNpm =
    text(PNPM_WORKSPACE) !== undefined ||
    ranges.some((range) => /^(workspace|catalog|link|patch):/.test(range));
  const unlocked = isBeyondNpm ? (declared === 'yarn' ? 'yarn' : 'pnpm') : 'npm';
  const name = locked.find((each) => each === declared) ?? locked[0] ?? unlocked;
  if (name === 'npm') return { name, folder };
  const own = name === declared ? pinned : undefined;
  return {
    name,
    folder,
    version: name === 'pnpm' ? pnpmVersion(own, locks.pnpm) : yarnVersion(own, locks.yarn),
  };
}

/** Releases before 8 fail on Node.js 20, apart from the last of 7. */
function pnpmVersion(pinned: string | undefined, lock = ''): string {
  if (pinned) return semver.major(pinned) < 8 ? '7' : pinned;
  const format = Number(/^lockfileVersion: *['"]?(\d+)/m.exec(lock)?.[1] ?? 9);
  return format < 6 ? '7' : format < 9 ? '8' : '10';
}

/** Only some releases of Yarn 2 and 3 are in the registry, and 2 lacks the options above. */
function yarnVersion(pinned: string | undefined, lock = ''): string {
  const format = /^__metadata:\n\s+version: (\d+)/m.exec(lock)?.[1];
  const major = pinned ? semver.major(pinned) : format === undefined ? 1 : Number(format) < 8 ? 3 : 4;
  if (major === 1) return '1';
  return major < 4 ? '3' : (pinned ?? '4');
}
