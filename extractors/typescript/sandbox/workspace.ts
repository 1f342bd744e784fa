import { posix } from 'node:path';
import { parentFolders } from '../../../tree/disk.js';
import { applyEdits, nestTree, type Tree, type TreeFile } from '../../../tree/tree.js';
import { projectVariables, WORKSPACE_FOLDER } from '../../shared/runner/workspace.js';
import type { TypeScriptSettings } from '../settings/schema.js';
import { INSTALLED_FOLDER, type Installation, type InstalledPackages, symlink } from './installation.js';

/**
 * A link for each installed package, for a workspace that is a folder of the sandbox's root. `node_modules` itself is
 * a real folder, so tools can keep caches in it, and the repository's own packages lead back into the workspace.
 */
export function packageLinks({ entries, own }: InstalledPackages): Tree {
  const link = (path: string, target: string): [string, TreeFile] => [
    path,
    symlink(posix.relative(posix.dirname(`/${WORKSPACE_FOLDER}/${path}`), target) || '.'),
  ];
  return new Map([
    ...entries.map((path) => link(path, `/${INSTALLED_FOLDER}/${path}`)),
    ...Object.entries(own).map(([path, target]) => link(path, `/${WORKSPACE_FOLDER}/${target}`)),
  ]);
}

/** The tree with its `node_modules`. No file of the tree can stand in for an installed package. */
export function withPackages({ record, packages }: Omit<Installation, 'environment'>, tree: Tree): Tree {
  const links = packageLinks(packages);
  const folders = new Set([...links.keys()].flatMap(parentFolders));
  const isInTheWay = (path: string): boolean =>
    folders.has(path) ||
    (path.includes('node_modules/') && parentFolders(path).some((each) => links.has(each)));
  const files = [...applyEdits(record.generated, tree)].filter(([path]) => !isInTheWay(path));
  return new Map([...files, ...links]);
}

/** What a sandbox's root needs for commands to run in a workspace. */
export function workspaceFiles(installation: Omit<Installation, 'environment'>, tree: Tree): Tree {
  return nestTree(WORKSPACE_FOLDER, withPackages(installation, tree));
}

/** The variables of any command in a workspace, whose absolute path is given. */
export function workspaceVariables(settings: TypeScriptSettings, workspace: string): Record<string, string> {
  const modules = posix.join(workspace, settings.installer.folder, 'node_modules');
  const own = projectVariables(settings);
  // An installed plugin finds the repository's own packages only this way. pnpm's programs add the last folder.
  const folders = [
    own.NODE_PATH,
    modules,
    settings.installer.name === 'pnpm' && `${modules}/.pnpm/node_modules`,
  ];
  return { npm_config_update_notifier: 'false', ...own, NODE_PATH: folders.filter(Boolean).join(':') };
}

/** The folders of programs that a script of the project finds first, from the workspace's root. */
function programFolders({ suite }: TypeScriptSettings): string[] {
  const folders = suite.cwd === '.' ? ['.'] : ['.', ...parentFolders(`${suite.cwd}/`)];
  return folders.reverse().map((folder) => posix.join(folder, 'node_modules/.bin'));
}

/** Runs a command with the installed programs on PATH, as `npm run` would. */
export function withPrograms(
  settings: TypeScriptSettings,
  workspace: string,
  argv: readonly string[],
): string[] {
  const folders = programFolders(settings).map((folder) => posix.join(workspace, folder));
  return ['/bin/sh', '-c', 'PATH="$1:$PATH"; shift; exec "$@"', 'featcarve', folders.join(':'), ...argv];
}

// A compiler reports type errors with its status, and writes its output all the same. So only the tests judge a build.
const BUILD_FIRST = `folder=$1; shift; while [ "$1" != -- ]; do (cd "$folder" && /bin/sh -c "$1") </dev/null >&2; shift; done; shift; exec "$@"`;

/** `withPrograms`, after the project's build. */
export function afterBuild(
  settings: TypeScriptSettings,
  workspace: string,
  argv: readonly string[],
): string[] {
  const steps = settings.build.filter((step) => step !== '--');
  const script = ['/bin/sh', '-c', BUILD_FIRST, 'featcarve', posix.join(workspace, settings.suite.cwd)];
  return withPrograms(settings, workspace, steps.length > 0 ? [...script, ...steps, '--', ...argv] : argv);
}
