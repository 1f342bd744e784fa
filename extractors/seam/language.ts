import type { z } from 'zod';
import type { EnvironmentRecord, LanguageName, StoredSettings } from '../../dataset/schema/environment.js';
import type { Runtime } from '../../runtime/runtime.js';
import type { Tree } from '../../tree/tree.js';
import type { Conventions } from './conventions.js';
import type { Exporter } from './exporter.js';
import type { Project } from './project.js';
import type { Rewriter } from './rewriter.js';

/** The options of a command that each concern one language. */
export interface LanguageOptions {
  /** A version such as `3.12`, or an interpreter's path. It wins over overrides and stored environments. */
  python?: string;
}

export interface OpenRequest extends LanguageOptions {
  source: Tree;
  warn(message: string): void;
}

export interface LockRequest<Settings extends StoredSettings = StoredSettings> extends LanguageOptions {
  tree: Tree;
  name: string;
  /** The nearest release tag, for builds that ask git for their version. */
  tag: string | undefined;
  /** The commit's day, as `2026-01-31`. Releases after it are not used. */
  day?: string;
  overrides: Settings['overrides'];
  warn(message: string): void;
}

/** A line of `featcarve doctor`. */
export interface MachineCheck {
  name: string;
  /** `absent` is something that the chosen runtime can do without. */
  status: 'ok' | 'absent' | 'warning' | 'failed';
  detail: string;
}

/** All that featcarve knows of a language. `docs/adding-a-language.md` walks through it. */
export interface Language<Settings extends StoredSettings = StoredSettings> {
  name: LanguageName;
  /** For messages. */
  title: string;
  conventions: Conventions;
  /** What it stores in `environment.json`. */
  settingsSchema: z.ZodType<Settings>;
  /** Whether a repository has code in it. */
  detect(tree: Tree): boolean;
  /** The files that look like tests of a project in it. It goes by names alone, since nothing is installed yet. */
  testFiles(tree: Tree): string[];
  /** Works out what a project needs, and fixes the versions. */
  lock(runtime: Runtime, request: LockRequest<Settings>): Promise<EnvironmentRecord<Settings>>;
  /** Whether an environment that was locked earlier is what these options ask for. */
  satisfies(settings: Settings, options: LanguageOptions): boolean;
  /** Installs a locked environment, or finds it in the cache. */
  open(runtime: Runtime, environment: EnvironmentRecord<Settings>, request: OpenRequest): Promise<Project>;
  loadExporter(): Promise<Exporter<Settings>>;
  /** For variants. A language without it gives none. */
  loadRewriter?(): Promise<Rewriter>;
  /** Looks for the tools that it needs on this machine. */
  checkMachine(runtime: 'docker' | 'local'): Promise<MachineCheck[]>;
}
