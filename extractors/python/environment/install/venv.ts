import { z } from 'zod';
import { FeatcarveError } from '../../../../base/errors.js';
import type { CommandResult, Sandbox } from '../../../../runtime/runtime.js';
import { nestTree, type Tree, textFile } from '../../../../tree/tree.js';
import { type Cure, ProjectError } from '../../../seam/cure.js';
import type { System } from '../cures/install.js';
import { chooseInImage } from '../interpreter/choose.js';
import type { Interpreter } from '../interpreter/host.js';
import { joinPath } from '../project/project.js';
import type { InstallPlan } from './concessions.js';
import { redact, secretsIn, shorten, usefulLine } from './failure.js';
import { scriptTree } from './scripts.js';
import type { Toolchain } from './toolchain.js';

const TIMEOUT_MS = 60 * 60_000;

interface RunOptions {
  cwd?: string;
  env?: Readonly<Record<string, string>>;
}

type Limits = Pick<InstallPlan, 'day' | 'laterDays' | 'without'>;

interface InstallOptions extends RunOptions {
  compile?: boolean;
  limits?: Limits;
}

export function succeeded(result: CommandResult): boolean {
  return result.status === 'exited' && result.exitCode === 0;
}

/** The virtual environment of an install. It starts empty: the installer runs from outside it. */
export class Venv {
  private constructor(
    readonly sandbox: Sandbox,
    readonly interpreter: Interpreter,
    private readonly toolchain: Toolchain,
  ) {}

  static async create(sandbox: Sandbox, toolchain: Toolchain): Promise<Venv> {
    await sandbox.write(scriptTree());
    const interpreter =
      toolchain.interpreter ?? (await chooseInImage(sandbox, toolchain.wish, toolchain.warn));
    if (!interpreter.pip && (!toolchain.uv || toolchain.overrides.install)) {
      throw new FeatcarveError(
        `Python ${interpreter.version} at ${interpreter.path} comes without pip.\n` +
          'Install python3-venv (in Docker, with the "apt" override), or choose another with --python.',
      );
    }
    const venv = new Venv(sandbox, interpreter, toolchain);
    const result = await venv.run([interpreter.path, '-I', '-m', 'venv', '--without-pip', sandbox.prefix]);
    venv.check(result, 'Could not create a virtual environment', 'Choose another Python with --python.');
    if (!toolchain.uv)
      await venv.script('unpack_pip.py', { pip: interpreter.pip, target: 'installer' }, z.null());
    return venv;
  }

  /** The repository goes under `source/`. */
  async addSource(tree: Tree): Promise<void> {
    await this.sandbox.write(nestTree('source', tree));
  }

  async writeList(name: string, lines: readonly string[]): Promise<void> {
    await this.sandbox.write(new Map([[name, textFile(`${lines.join('\n')}\n`)]]));
  }

  /** `pip install`, from the sandbox's root, with arguments that pip and uv share. */
  async install(args: readonly string[], options: InstallOptions = {}): Promise<CommandResult> {
    const { uv } = this.toolchain;
    const limits = { day: undefined, laterDays: {}, without: [], ...options.limits };
    const installer = await (uv ? this.uvCommand(uv, limits) : this.pipCommand(limits));
    return this.run([...installer, options.compile ? '--compile' : '--no-compile', ...args], options);
  }

  private async uvCommand(uv: string, { day, laterDays, without }: Limits): Promise<string[]> {
    const { env } = this.toolchain.access;
    const endOf = (date: string): string => `${date}T23:59:59Z`;
    const dates =
      day && !env.UV_EXCLUDE_NEWER
        ? [
            `--exclude-newer=${endOf(day)}`,
            ...Object.entries(laterDays).map(
              ([name, later]) => `--exclude-newer-package=${name}=${endOf(later)}`,
            ),
          ]
        : [];
    // A requirement whose marker never holds takes the place of every other on that package.
    if (without.length > 0)
      await this.writeList(
        'without.txt',
        without.map((name) => `${name} ; sys_platform == "none"`),
      );
    return [
      ...[uv, 'pip', 'install', '--python', this.python, '--no-sources', ...dates],
      ...(without.length > 0 ? ['--override', 'without.txt'] : []),
      ...(env.PIP_NO_INDEX ? ['--no-index'] : []),
    ];
  }

  private async pipCommand({ day, laterDays, without }: Limits): Promise<string[]> {
    await this.writeList('limits.json', [
      JSON.stringify({ day: day ?? null, later_days: laterDays, without }),
    ]);
    return [this.python, 'scripts/run_pip.py', 'install'];
  }

  /** The user's `install` commands, in the project's folder, with pip in the environment. */
  async runUserCommands(folder: string, env: Readonly<Record<string, string>>): Promise<void> {
    await this.script('unpack_pip.py', { pip: this.interpreter.pip, target: null }, z.null());
    for (const command of this.toolchain.overrides.install ?? []) {
      const result = await this.run(['sh', '-ec', command], { cwd: joinPath('source', folder), env });
      this.check(
        result,
        `The install command "${shorten(command.replace(/\s+/g, ' '))}" failed`,
        'Correct the "install" override.',
      );
    }
  }

  /** Runs one of our scripts, which reads its request from a file and writes its reply to another. */
  async script<T>(name: string, request: unknown, reply: z.ZodType<T>): Promise<T> {
    await this.sandbox.write(new Map([['request.json', textFile(JSON.stringify(request))]]));
    const result = await this.run([this.python, '-E', '-s', `scripts/${name}`]);
    this.check(result, 'The installed environment could not be read', 'Try the "install" override.');
    const file = (await this.sandbox.read('reply')).get('reply.json');
    return reply.parse(JSON.parse(file?.bytes.toString() ?? 'null'));
  }

  check(result: CommandResult, cause: string, advice: string): void {
    if (!succeeded(result)) throw this.failure(result, cause, { advice });
  }

  failure(result: CommandResult, cause: string, cure: Cure): ProjectError {
    return new ProjectError(
      `${this.redact(cause)}: ${this.explain(result)}`,
      cure,
      this.redact(result.output),
    );
  }

  get system(): System {
    return { isDocker: this.toolchain.interpreter === undefined, python: this.interpreter.version };
  }

  explain(result: CommandResult): string {
    const line = usefulLine(result).replaceAll(`${this.sandbox.root}/source/`, '');
    return shorten(this.redact(line));
  }

  private redact(text: string): string {
    return redact(text, [...secretsIn(this.toolchain.access.env), ...Object.values(this.passedVariables())]);
  }

  private get python(): string {
    return `${this.sandbox.prefix}/bin/python`;
  }

  private passedVariables(): Record<string, string> {
    const names = this.toolchain.overrides.pass_env ?? [];
    return Object.fromEntries(
      names.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : [])),
    );
  }

  private run(argv: readonly string[], { cwd = '.', env }: RunOptions = {}): Promise<CommandResult> {
    const { root, prefix } = this.sandbox;
    const fixed = {
      VIRTUAL_ENV: prefix,
      PIP_CACHE_DIR: `${root}/cache/pip`,
      PIP_CONFIG_FILE: '/dev/null',
      PIP_DISABLE_PIP_VERSION_CHECK: '1',
      PIP_NO_INPUT: '1',
      UV_CACHE_DIR: `${root}/cache/uv`,
      // A link would let a later install change this environment through the cache.
      UV_LINK_MODE: 'copy',
      UV_NO_CONFIG: '1',
      UV_NO_WRAP: '1',
      UV_PYTHON_DOWNLOADS: 'never',
    };
    const variables = { ...fixed, ...env, ...this.toolchain.overrides.env, ...this.passedVariables() };
    return this.sandbox.run({ argv, cwd, env: variables, timeoutMs: TIMEOUT_MS });
  }
}
