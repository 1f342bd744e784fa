import semver from 'semver';
import { nestTree, type Tree, textFile } from '../../../../tree/tree.js';
import { joinPath, readText } from '../../../shared/config/files.js';
import type { Installer } from '../../../shared/environment/installer.js';
import { succeeded } from '../../../shared/services/command-result.js';
import { type InstallSettings, installInputs, installNeedsSource } from './inputs.js';
import { portableLock } from './lock-text.js';
import { type InstallerChoice, managerOf, SHRINKWRAP } from './managers.js';
import { prelude } from './script.js';

export interface LockJob {
  tree: Tree;
  settings: InstallSettings;
  day: string | undefined;
  registry: string | undefined;
  warn(message: string): void;
}

export interface Locked {
  /** The exact version of Node.js that was used. */
  node: string;
  installer: InstallerChoice;
  lock: string;
}

const IGNORE_PEERS = '--legacy-peer-deps';

/** Has the installer complete the project's lock file, or write one with the versions of the commit's day. */
export async function lockPackages(shell: Installer, job: LockJob): Promise<Locked> {
  const { tree, settings, day, warn } = job;
  const asked = await shell.run(['sh', '-c', `exec "\${FEATCARVE_NODE:-node}" -p process.versions.node`]);
  shell.check(asked, 'Node.js does not start', 'Use a base image that has it, such as node:22-slim.');
  const node = semver.coerce(asked.output)?.version ?? '';
  const installer = runnableOn(node, settings.installer);
  const manager = managerOf(installer);
  const names = installer.name === 'npm' ? [SHRINKWRAP, manager.lockFile] : [manager.lockFile];
  const own = names.map((name) => readText(tree, joinPath(installer.folder, name))).find(Boolean);
  if (installNeedsSource({ settings })) return { node, installer, lock: '' };

  const script = [
    ...prelude(installer),
    'shift; "$@"',
    `mkdir -p "$here/out"; cp ${manager.lockFile} "$here/out/lock"; "$1" --version >"$here/out/version"`,
  ];
  const inputs = nestTree('project', installInputs(tree, settings, own));
  await shell.sandbox.write(nestTree('lock', new Map([...inputs, ['lock.sh', textFile(script.join('\n'))]])));
  const attempt = (options: readonly string[]): ReturnType<Installer['run']> =>
    shell.run(['sh', 'lock.sh', shell.sandbox.prefix, ...manager.lock, ...options], { cwd: 'lock' });

  // A lock file has its own day, and pnpm would refuse the releases in it that are newer than ours.
  const isDated = day !== undefined && (own === undefined || installer.name === 'npm');
  let dated = (isDated && manager.before?.(new Date(`${day}T23:59:59Z`))) || [];
  let args: string[] = [];
  let result = await attempt(dated);
  for (let tries = 0; tries < 2 && !succeeded(result); tries++) {
    if (args.length === 0 && /\bERESOLVE\b/.test(result.output)) args = [IGNORE_PEERS];
    else if (
      dated.length > 0 &&
      /ETARGET|ENOVERSIONS|NO_MATURE|NO_MATCHING|MISSING_TIME/.test(result.output)
    ) {
      warn(`The packages of ${day} could not be installed, so newer ones are used: ${shell.explain(result)}`);
      dated = [];
    } else break;
    result = await attempt([...dated, ...args]);
  }
  shell.check(
    result,
    `${installer.name} could not work out the packages`,
    'Check that your registry has them. Leave one out with "without" in repos.yaml, or give the commands in "install".',
  );
  const out = await shell.sandbox.read('lock/out');
  const version = installer.version && (semver.valid(readText(out, 'version')?.trim()) ?? installer.version);
  // A Yarn of the repository's own may be a release that the registry lacks.
  const isPinned = installer.name === 'pnpm' || /^[14]\./.test(version ?? '');
  return {
    node,
    installer: { ...installer, ...(isPinned && { version }), ...(args.length > 0 && { args }) },
    lock: portableLock(readText(out, 'lock') ?? '', installer, job.registry),
  };
}

/** pnpm 11 needs Node.js 22, and 10 reads the same lock files. */
function runnableOn(node: string, installer: InstallerChoice): InstallerChoice {
  const isTooNew =
    installer.name === 'pnpm' &&
    Number.parseInt(installer.version ?? '', 10) > 10 &&
    semver.lt(node, '22.13.0');
  return isTooNew ? { ...installer, version: '10' } : installer;
}
