import type { Readable } from 'node:stream';
import type { Tree } from '../tree/tree.js';

export interface Command {
  /** Never passed through a shell. */
  argv: readonly string[];
  /** Relative to the sandbox's root. */
  cwd: string;
  /** Added to a fixed minimum: PATH, HOME, TMPDIR, time zone, locale and terminal width. */
  env?: Readonly<Record<string, string>>;
  timeoutMs?: number;
  /** Ends this command as its time limit would. */
  signal?: AbortSignal;
  /** What the command reads. Without it, there is no input. */
  input?: Readable;
  /** Receives output as it comes, for a person who is watching. */
  onOutput?: (stream: 'stdout' | 'stderr', chunk: Buffer) => void;
  /** For a command that stays, and runs others. No process of ours is beside it, which those could take over. */
  supervises?: boolean;
}

/** `output` joins both streams. It is valid text of a bounded length, with any cut marked. */
export type CommandResult =
  | { status: 'exited'; exitCode: number; output: string; seconds: number }
  | { status: 'timed-out'; output: string; seconds: number };

/** A private folder in which untrusted commands run. Its files last from one command to the next. */
export interface Sandbox {
  /** The folder's absolute path as commands see it. It starts with an empty `home/` and temp folder. */
  readonly root: string;
  /** The environment's absolute path as commands see it. Its `bin/` leads PATH. */
  readonly prefix: string;
  /** Adds or replaces files, by paths relative to the root. */
  write(files: Tree): Promise<void>;
  /** The files under a folder of the root, relative to that folder; none if it is missing. */
  read(folder: string): Promise<Tree>;
  /** No process outlives the call. */
  run(command: Command): Promise<CommandResult>;
}

/** What a sandbox gets of the host. In Docker that is the engine's host. */
export interface HostAccess {
  /** Absolute folders, which commands find at the same paths, read-only. */
  folders?: readonly string[];
  network?: boolean;
}

export interface SandboxOptions {
  /** A sandbox with access to the host is never shared. */
  hostAccess?: HostAccess;
  /**
   * Reuses a container, and keeps `cache/` under the root from one sandbox to the next. Only for the
   * repository's own code: what one run leaves there, another can read.
   */
  shared?: boolean;
  /** The files that will be written first. A shared sandbox may start with some of them, which saves writing those. */
  expected?: Tree;
}

/** Installed dependencies. Sandboxes see them read-only and have no network but loopback, unless it is opened. */
export interface Environment {
  withSandbox<T>(options: SandboxOptions, work: (sandbox: Sandbox) => Promise<T>): Promise<T>;
}

/** The system that an environment is installed on. Each runtime reads the fields that apply to it. */
export interface Platform {
  /** Docker: the image to start from, unless the user named another. */
  image: string;
  /** Docker: Debian packages to add. */
  packages: readonly string[];
  /** Docker: Debian packages to add only where the image lacks a program, by that program's name. */
  fallbackPackages: Readonly<Record<string, readonly string[]>>;
  /** Local: folders of the host that commands need, such as the interpreter's. */
  hostPaths: readonly string[];
  /** Local: folders within those that commands must find empty after the install. */
  maskedPaths: readonly string[];
}

/** How an install reaches packages. None of it is kept in the environment. */
export interface PackageAccess {
  /** Index, proxy and certificate variables, given to every command of the install. */
  env: Readonly<Record<string, string>>;
  /** Files and folders of the host that those variables name. Commands find them at the same paths. */
  paths: readonly string[];
}

/** Its sandbox has the network, a writable `prefix`, and a `cache/` for downloads. */
export interface Install<T> {
  platform: Platform;
  access: PackageAccess;
  steps(sandbox: Sandbox): Promise<T>;
}

/** What an install can only tell once it has seen the system. */
export interface Installed {
  /** Docker: folders of the image that commands must find empty, as with `maskedPaths` locally. */
  emptiedPaths: readonly string[];
}

/** Where repository code runs. Once its signal aborts, every call rejects with the signal's reason. */
export interface Runtime {
  readonly kind: 'docker' | 'local';
  /** Tells this runtime's environments from those of another engine or base image, for cache keys. */
  readonly identity: string;
  /** The cores that commands have, where they may not be this machine's. */
  readonly cores?: number;
  /** Why commands are not shut off from the host, when they are not. */
  readonly notIsolated: string | undefined;
  /** Runs an install for what it finds out, and throws the environment away. */
  trialInstall<T>(install: Install<T>): Promise<T>;
  /** The environment cached under a key, installed first if there is none. */
  provide(key: string, install: Install<Installed | undefined>): Promise<Environment>;
  /** Ends every process and container that this runtime started. */
  close(): Promise<void>;
}

export interface RuntimeOptions {
  /** Defaults to `FEATCARVE_RUNTIME`, then to `auto`: Docker where an engine answers. */
  runtime?: 'auto' | 'docker' | 'local';
  /** Defaults to `FEATCARVE_BASE_IMAGE`, then to the platform's image. */
  baseImage?: string;
  signal?: AbortSignal;
}
