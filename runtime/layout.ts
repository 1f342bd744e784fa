import { posix } from 'node:path';
import { checkPath } from '../tree/disk.js';

/** Where things are, as commands see them. */
export interface SandboxPaths {
  root: string;
  prefix: string;
  temp: string;
  user: string;
}

/** The same under bubblewrap and Docker, so that tests behave alike in both. */
export const ISOLATED: SandboxPaths = {
  root: '/featcarve',
  prefix: '/featcarve-env',
  temp: '/tmp',
  user: 'nobody',
};

export const NOBODY = 65534;

const SYSTEM_PATH = '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';

/** All that a command inherits. */
export function baseVariables(
  layout: SandboxPaths,
  systemPath: string = SYSTEM_PATH,
): Record<string, string> {
  return {
    PATH: `${layout.prefix}/bin:${systemPath}`,
    HOME: `${layout.root}/home`,
    TMPDIR: layout.temp,
    TZ: 'UTC',
    LANG: 'C.UTF-8',
    LC_ALL: 'C.UTF-8',
    COLUMNS: '80',
    LINES: '24',
    USER: layout.user,
  };
}

/** A folder's path within the root, in normal form: empty for the root itself. */
export function withinRoot(folder: string): string {
  const path = posix.normalize(folder).replace(/(?<=.)\/$/, '');
  if (path === '.') return '';
  checkPath(path);
  return path;
}

/**
 * A fixed script starts each command, whose words remain arguments. That way a missing program or folder
 * gives the same status, 127, in every runtime.
 */
export function launcher(layout: SandboxPaths, cwd: string, argv: readonly string[]): string[] {
  const script = 'cd "$1" || exit 127; unset OLDPWD; shift; exec "$@"';
  return ['/bin/sh', '-c', script, 'featcarve', posix.join(layout.root, withinRoot(cwd)), ...argv];
}
