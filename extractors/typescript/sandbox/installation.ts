import type { Environment, Sandbox } from '../../../runtime/runtime.js';
import { applyEdits, type Tree, type TreeFile } from '../../../tree/tree.js';
import type { TypeScriptEnvironment } from '../settings/schema.js';

/** The folder of the environment that holds each `node_modules`, at its path in the repository. */
export const INSTALLED_FOLDER = 'installed';
/** The file of the environment that holds its `InstalledPackages`. */
export const PACKAGES_FILE = 'packages.json';

/** What the repository's `node_modules` folders hold. All paths start at the workspace's root. */
export interface InstalledPackages {
  /** Other people's packages and programs, such as `node_modules/chai` and `node_modules/.bin/mocha`. */
  entries: readonly string[];
  /** The entries that stand for the repository's own files, with the path of each. */
  own: Readonly<Record<string, string>>;
  /** The version of each package that the repository can import, by its name. */
  versions: Readonly<Record<string, string>>;
  /** The exact version of Node.js, such as `22.11.0`. */
  node: string;
}

/** A project whose dependencies are installed. In its sandboxes, `node` is on PATH. */
export interface Installation {
  environment: Environment;
  record: TypeScriptEnvironment;
  packages: InstalledPackages;
}

export function symlink(target: string): TreeFile {
  return { bytes: Buffer.from(target), mode: 'symlink' };
}

/**
 * Gives each sandbox's root a link to the installed packages, so that a workspace can name them without knowing
 * where the environment is. It goes with the first files, to save a round trip.
 */
export function withInstalledLink(environment: Environment): Environment {
  return {
    withSandbox: (options, work) =>
      environment.withSandbox(options, (sandbox) => {
        let unsent: Tree = new Map([[INSTALLED_FOLDER, symlink(`${sandbox.prefix}/${INSTALLED_FOLDER}`)]]);
        const write: Sandbox['write'] = (files) => {
          const all = applyEdits(unsent, files);
          unsent = new Map();
          return sandbox.write(all);
        };
        return work({ ...sandbox, write });
      }),
  };
}
