import { stripVTControlCharacters } from 'node:util';
import type { Overrides } from '../../../dataset/schema/environment.js';
import type { CommandResult, PackageAccess, Sandbox } from '../../../runtime/runtime.js';
import { nestTree, type Tree, textFile } from '../../../tree/tree.js';
import { type Cure, ProjectError } from '../../seam/cure.js';
import type { Variables } from '../ci/job.js';
import { joinPath } from '../config/files.js';
import { succeeded } from '../services/command-result.js';
import { redact, secretsIn } from './secrets.js';

const TIMEOUT_MS = 60 * 60_000;
const MAX_MESSAGE_LENGTH = 300;

export interface InstallerOptions {
  access: PackageAccess;
  overrides: Overrides;
  /** Given to every command. */
  variables: Variables;
  /** Patterns for the line of output that names the cause of a failure, the most specific first. */
  causes: readonly RegExp[];
}

export interface InstallerRunOptions {
  cwd?: string;
  env?: Variables;
}

/** Runs the commands of an install, and turns their failures into errors that hold no secret. */
export class Installer {
  constructor(
    readonly sandbox: Sandbox,
    private readonly options: InstallerOptions,
  ) {}

  /** The repository goes under `source/`. */
  addSource(tree: Tree): Promise<void> {
    return this.sandbox.write(nestTree('source', tree));
  }

  writeLines(name: string, lines: readonly string[]): Promise<void> {
    return this.sandbox.write(new Map([[name, textFile(`${lines.join('\n')}\n`)]]));
  }

  run(argv: readonly string[], { cwd = '.', env }: InstallerRunOptions = {}): Promise<CommandResult> {
    const { variables, overrides } = this.options;
    const all = { ...variables, ...env, ...overrides.env, ...this.passedVariables() };
    return this.sandbox.run({ argv, cwd, env: all, timeoutMs: TIMEOUT_MS });
  }

  /** Runs the `install` override in the project's folder. */
  async runUserCommands(folder: string, env: Variables): Promise<void> {
    for (const command of this.options.overrides.install ?? []) {
      const result = await this.run(['sh', '-ec', command], { cwd: joinPath('source', folder), env });
      const problem = `The install command "${shorten(command.replace(/\s+/g, ' '))}" failed`;
      this.check(result, problem, 'Correct the "install" override.');
    }
  }

  check(result: CommandResult, problem: string, advice: string): void {
    if (!succeeded(result)) throw this.error(result, problem, { advice });
  }

  error(result: CommandResult, problem: string, cure: Cure): ProjectError {
    const message = `${this.redact(problem)}: ${this.explain(result)}`;
    return new ProjectError(message, cure, this.redact(result.output));
  }

  /** Why a command failed, in one line. */
  explain(result: CommandResult): string {
    const line = causeLine(result, this.options.causes).replaceAll(`${this.sandbox.root}/source/`, '');
    return shorten(this.redact(line));
  }

  private redact(text: string): string {
    return redact(text, [...secretsIn(this.options.access.env), ...Object.values(this.passedVariables())]);
  }

  private passedVariables(): Variables {
    const names = this.options.overrides.pass_env ?? [];
    return Object.fromEntries(
      names.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : [])),
    );
  }
}

/** Installers end with advice that fits any failure, so the last line is only the last resort. */
function causeLine(result: CommandResult, causes: readonly RegExp[]): string {
  if (result.status === 'timed-out')
    return `it did not end within ${Math.round(result.seconds / 60)} minutes`;
  const lines = stripVTControlCharacters(result.output)
    .split(/[\r\n]+/)
    .map((line) => line.replace(/^[\s×│├╰─▶>]+|^\s*(Caused by|cause):\s*/g, '').trim())
    .filter((line) => line !== '' && !/^(hint|note|help):/i.test(line));
  const cause = causes.map((pattern) => lines.findLast((line) => pattern.test(line))).find(Boolean);
  return cause ?? lines.at(-1) ?? `it ended with status ${result.exitCode} and no output`;
}

function shorten(line: string): string {
  return line.length > MAX_MESSAGE_LENGTH ? `${line.slice(0, MAX_MESSAGE_LENGTH)}…` : line;
}
