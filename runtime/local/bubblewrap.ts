import { existsSync, lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { execa } from 'execa';
import { FeatcarveError } from '../../base/errors.js';
import { ISOLATED, NOBODY } from '../layout.js';

export type Bubblewrap = { status: 'ready'; program: string } | { status: 'unavailable'; reason: string };

/** What of the host a sandbox sees, besides the system. */
export interface SandboxMounts {
  root: string;
  temp: string;
  prefix: string;
  cache: string | undefined;
  readable: readonly string[];
  masked: readonly string[];
  installing: boolean;
  online: boolean;
}

const SYSTEM_FOLDERS = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/libx32', '/nix/store'];

/** Not all of /etc: it holds index passwords and keys, and a command can read whatever our user can. */
const SYSTEM_SETTINGS = [
  ...['alternatives', 'ld.so.cache', 'ld.so.conf', 'ld.so.conf.d', 'os-release', 'debian_version', 'fonts'],
  ...['passwd', 'group', 'nsswitch.conf', 'hosts', 'host.conf', 'services', 'protocols', 'mime.types'],
  ...['ssl/certs', 'ssl/cert.pem', 'ssl/openssl.cnf', 'ca-certificates', 'crypto-policies'],
  ...['pki/tls/certs', 'pki/tls/cert.pem', 'pki/ca-trust'],
].map((name) => `/etc/${name}`);

/** Many systems have the program but forbid the namespaces that it needs, so only a trial tells. */
export async function probeBubblewrap(): Promise<Bubblewrap> {
  const unavailable = (reason: string): Bubblewrap => ({ status: 'unavailable', reason });
  if (process.env.FEATCARVE_BUBBLEWRAP === '0')
    return unavailable('FEATCARVE_BUBBLEWRAP=0 turns bubblewrap off');
  if (process.platform !== 'linux') return unavailable('bubblewrap needs Linux');
  const program = (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => resolve(folder, 'bwrap'))
    .find(existsSync);
  if (!program) return unavailable('bubblewrap is not installed');
  const trial = await execa(program, [...systemOptions(), '/bin/sh', '-c', ':'], {
    reject: false,
    stdin: 'ignore',
    timeout: 20_000,
  });
  if (!trial.failed) return { status: 'ready', program };
  return unavailable(`bubblewrap does not work here (${trial.stderr.split('\n')[0] || 'it gave no reason'})`);
}

/**
 * The options, in the form that `--args` reads. On the command line other users would see the variables,
 * and in bubblewrap's own environment they would act outside the sandbox.
 */
export function bubblewrapOptions(view: SandboxMounts, env: Record<string, string>): Buffer {
  const options = [
    ...systemOptions(),
    ...['--bind', view.temp, ISOLATED.temp],
    ...(view.online ? ['--share-net', ...readOnly('/etc/resolv.conf')] : []),
    ...outermost(view.readable).flatMap(readOnly),
    ...view.masked.filter(existsSync).flatMap((path) => mask(realpathSync(path))),
    ...view.masked.filter((path) => isMountedByLink(path, view.readable)).flatMap(mask),
    ...[view.installing ? '--bind' : '--ro-bind', view.prefix, ISOLATED.prefix],
    ...['--bind', view.root, ISOLATED.root],
    ...(view.cache ? ['--bind', view.cache, `${ISOLATED.root}/cache`] : []),
    ...['--remount-ro', '/'],
    ...Object.entries(env).flatMap(([name, value]) => ['--setenv', name, value]),
  ];
  if (options.some((option) => option.includes('\0'))) {
    throw new FeatcarveError(
      'A variable or path holds a NUL character, which no command can be given. Remove it.',
    );
  }
  return Buffer.from(options.map((option) => `${option}\0`).join(''));
}

function systemOptions(): string[] {
  return [
    ...['--unshare-all', '--unshare-user', '--uid', `${NOBODY}`, '--gid', `${NOBODY}`, '--cap-drop', 'ALL'],
    ...['--die-with-parent', '--hostname', 'localhost'],
    ...SYSTEM_FOLDERS.flatMap((path) =>
      lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()
        ? ['--symlink', readlinkSync(path), path]
        : readOnly(path),
    ),
    ...SYSTEM_SETTINGS.flatMap(readOnly),
    // When we are root, file modes alone would let a command change the kernel's settings.
    ...['--proc', '/proc', ...readOnly('/proc/sys'), ...readOnly('/proc/sysrq-trigger'), '--dev', '/dev'],
  ];
}

/** Leaves out what is visible already: mounting onto a symlink within a read-only folder fails. */
function outermost(paths: readonly string[]): string[] {
  const visible = [...SYSTEM_FOLDERS, ...SYSTEM_SETTINGS];
  const added: string[] = [];
  const wanted = paths.filter(existsSync).flatMap((path) => [resolve(path), realpathSync(path)]);
  for (const path of wanted.sort()) {
    if (path !== '/' && ![...visible, ...added].some((folder) => contains(folder, path))) added.push(path);
  }
  return added;
}

/** A folder that was named through a symlink is mounted twice, and so must be masked twice. */
function isMountedByLink(path: string, readable: readonly string[]): boolean {
  return (
    existsSync(path) &&
    outermost(readable).some((folder) => contains(folder, path) && realpathSync(folder) !== folder)
  );
}

function contains(folder: string, path: string): boolean {
  return `${path}/`.startsWith(`${folder}/`);
}

function readOnly(path: string): string[] {
  return ['--ro-bind-try', path, path];
}

function mask(path: string): string[] {
  return ['--tmpfs', path, '--remount-ro', path];
}
