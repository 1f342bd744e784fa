import { devNull } from 'node:os';
import { execa } from 'execa';
import { type SimpleGit, simpleGit } from 'simple-git';
import { FeatcarveError, rescue } from '../base/errors.js';

type Variables = Readonly<Record<string, string | undefined>>;

/** Where git runs, and under whose settings. */
export interface GitContext {
  cwd: string;
  env: Variables;
  /** `key=value` settings for these commands alone. */
  config?: readonly string[];
  signal?: AbortSignal;
}

/** Git ran and failed. The message is git's own. */
export class GitRefusal extends FeatcarveError {
  override readonly name: string = 'GitRefusal';
}

/** Set inside a git hook, where they would point our commands at the user's repository. */
const REPOSITORY_VARIABLE =
  /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|NAMESPACE|PREFIX|(GRAFT|SHALLOW)_FILE|.*OBJECT_DIRECTOR.*)$/;

function inheritedExcept(pattern: RegExp): Variables {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !pattern.test(name)));
}

/** For the user's repositories: their settings and credentials apply, but nothing prompts. */
export function userContext(cwd: string, signal?: AbortSignal): GitContext {
  const env = {
    ...inheritedExcept(REPOSITORY_VARIABLE),
    LC_ALL: 'C',
    GIT_TERMINAL_PROMPT: '0',
    GCM_INTERACTIVE: 'never',
    // BatchMode would do too, but only by replacing the user's own ssh command.
    SSH_ASKPASS: 'false',
    SSH_ASKPASS_REQUIRE: 'force',
    // Without these, reading a repository may write to it.
    GIT_OPTIONAL_LOCKS: '0',
    GIT_NO_LAZY_FETCH: '1',
    GIT_NO_REPLACE_OBJECTS: '1',
  };
  return { cwd, env, signal, config: ['core.fsmonitor=false', 'gc.auto=0', 'maintenance.auto=false'] };
}

/** For our own repositories: no setting of the user or the machine can change the result. */
export function isolatedContext(cwd: string): GitContext {
  const env = {
    ...inheritedExcept(/^GIT_(?!EXEC_PATH$)/),
    LC_ALL: 'C',
    // Git reads `attributes` and `ignore` from here even when it has no config file.
    XDG_CONFIG_HOME: devNull,
    GIT_CONFIG_GLOBAL: devNull,
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_ATTR_NOSYSTEM: '1',
    GIT_TEMPLATE_DIR: '',
  };
  return { cwd, env };
}

export function withVariables(context: GitContext, variables: Variables): GitContext {
  return { ...context, env: { ...context.env, ...variables } };
}

/** Runs a command that prints text, and gives that text without the final newline. */
export async function git(context: GitContext, args: readonly string[]): Promise<string> {
  try {
    return (await client(context).raw([...args])).replace(/\n$/, '');
  } catch (error) {
    throw failure(context, error instanceof Error ? error.message : String(error));
  }
}

/** The same, but gives nothing where git fails or prints nothing. */
export async function askGit(context: GitContext, args: readonly string[]): Promise<string | undefined> {
  return (await git(context, args).catch(rescue(GitRefusal, () => ''))) || undefined;
}

/** Runs a command that reads or prints bytes, which simple-git would decode. */
export async function gitBytes(
  context: GitContext,
  args: readonly string[],
  input?: Buffer,
): Promise<Buffer> {
  const settings = (context.config ?? []).flatMap((setting) => ['-c', setting]);
  const result = await execa('git', [...settings, ...args], {
    cwd: context.cwd,
    env: context.env,
    extendEnv: false,
    cancelSignal: context.signal,
    input: input ?? '',
    encoding: 'buffer',
    stripFinalNewline: false,
    maxBuffer: Number.POSITIVE_INFINITY,
    reject: false,
  });
  if (result.failed)
    throw failure(context, Buffer.from(result.stderr ?? []).toString() || `${result.shortMessage}`);
  return Buffer.from(result.stdout.buffer, result.stdout.byteOffset, result.stdout.byteLength);
}

function client({ cwd, env, config = [], signal }: GitContext): SimpleGit {
  // simple-git guards against settings from strangers; these are ours or the user's own.
  return simpleGit({
    baseDir: cwd,
    abort: signal,
    config: [...config],
    allowConfig: ['*'],
    allowEnvironment: Object.keys(env),
    unsafe: { allowUnsafeConfigEnvCount: true },
    errors: (error, { exitCode, stdErr }) =>
      error ?? (exitCode === 0 ? undefined : Buffer.concat([...stdErr, Buffer.from('\n')])),
  }).env(env);
}

function failure({ signal }: GitContext, output: string): unknown {
  if (signal?.aborted) return signal.reason;
  if (output.includes('spawn git ENOENT'))
    return new FeatcarveError('git was not found. Install it and put it on PATH.');
  const lines = output
    .split(/[\r\n]+/)
    .filter((line) => !/^(hint:|warning:|Cloning into|\s*$)|askpass response/.test(line))
    .map((line) => line.replace(/^(fatal|error): /i, '').replace(/[.\s]+$/, ''));
  return new GitRefusal(lines.slice(0, 2).join('; ') || 'git failed without a message');
}
