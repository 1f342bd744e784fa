import { z } from 'zod';
import { FeatcarveError } from '../../../../base/errors.js';
import type { CommandResult, Sandbox } from '../../../../runtime/runtime.js';
import type { Variables } from '../../../shared/ci/job.js';
import { Installer, type InstallerRunOptions } from '../../../shared/environment/installer.js';
import { chooseInImage } from '../interpreter/choose.js';
import type { Interpreter } from '../interpreter/host.js';
import { scriptTree } from '../interpreter/scripts.js';
import type { InstallSystem } from './cures.js';
import type { InstallPlan } from './fallbacks.js';
import type { Toolchain } from './toolchain.js';

/** The lines in which pip, uv and build tools name the cause of a failure. */
const CAUSES = [
  /^(?!.*(CalledProcessError|BackendUnavailable))[\w.]*(Error|Exception|Invalid\w+): \S/,
  /fatal error: |^error: (command|Multiple top-level)/,
  /\bBecause .+/,
  /^ERROR: (Cannot install|No matching distribution|Invalid requirement|Package .* requires)/,
  /^(error|fatal): (?!subprocess-exited|metadata-generation|Failed to (build|prepare))/i,
];

type Limits = Pick<InstallPlan, 'day' | 'laterDays' | 'without'>;

interface InstallOptions extends InstallerRunOptions {
  compile?: boolean;
  limits?: Limits;
}

/** The virtual environment of an install. It starts empty: the installer runs from outside it. */
export class Virtualenv extends Installer {
  private constructor(
    sandbox: Sandbox,
    readonly interpreter: Interpreter,
    private readonly toolchain: Toolchain,
  ) {
    super(sandbox, { ...toolchain, variables: installerVariables(sandbox), causes: CAUSES });
  }

  static async create(sandbox: Sandbox, toolchain: Toolchain): Promise<Virtualenv> {
    await sandbox.write(scriptTree());
    const interpreter =
      toolchain.interpreter ?? (await chooseInImage(sandbox, toolchain.preference, toolchain.warn));
    if (!interpreter.pip && (!toolchain.uv || toolchain.overrides.install)) {
      throw new FeatcarveError(
        `Python ${interpreter.version} at ${interpreter.path} comes without pip.\n` +
          'Install python3-venv (in Docker, with the "apt" override), or choose another with --python.',
      );
    }
    const venv = new Virtualenv(sandbox, interpreter, toolchain);
    const result = await venv.run([interpreter.path, '-I', '-m', 'venv', '--without-pip', sandbox.prefix]);
    venv.check(result, 'Could not create a virtual environment', 'Choose another Python with --python.');
    if (!toolchain.uv)
      await venv.script('unpack_pip.py', { pip: interpreter.pip, target: 'installer' }, z.null());
    return venv;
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
    const ownDates = Object.entries(laterDays).map(
      ([name, later]) => `--exclude-newer-package=${name}=${endOf(later)}`,
    );
    const dates = day && !env.UV_EXCLUDE_NEWER ? [`--exclude-newer=${endOf(day)}`, ...ownDates] : [];
    // An override whose marker never holds removes the package, whoever requires it.
    const overrides = without.map((name) => `${name} ; sys_platform == "none"`);
    if (without.length > 0) await this.writeLines('without.txt', overrides);
    return [
      ...[uv, 'pip', 'install', '--python', this.python, '--no-sources', ...dates],
      ...(without.length > 0 ? ['--override', 'without.txt'] : []),
      ...(env.PIP_NO_INDEX ? ['--no-index'] : []),
    ];
  }

  private async pipCommand({ day, laterDays, without }: Limits): Promise<string[]> {
    const limits = { day: day ?? null, later_days: laterDays, without };
    await this.writeLines('limits.json', [JSON.stringify(limits)]);
    return [this.python, 'scripts/run_pip.py', 'install'];
  }

  /** The user's commands expect pip in the environment. */
  override async runUserCommands(folder: string, env: Variables): Promise<void> {
    await this.script('unpack_pip.py', { pip: this.interpreter.pip, target: null }, z.null());
    await super.runUserCommands(folder, env);
  }

  /** Runs one of our scripts, which reads its request from a file and writes its reply to another. */
  async script<T>(name: string, request: unknown, reply: z.ZodType<T>): Promise<T> {
    await this.writeLines('request.json', [JSON.stringify(request)]);
    const result = await this.run([this.python, '-E', '-s', `scripts/${name}`]);
    this.check(result, 'The installed environment could not be read', 'Try the "install" override.');
    const file = (await this.sandbox.read('reply')).get('reply.json');
    return reply.parse(JSON.parse(file?.bytes.toString() ?? 'null'));
  }

  get system(): InstallSystem {
    return { isDocker: this.toolchain.interpreter === undefined, python: this.interpreter.version };
  }

  private get python(): string {
    return `${this.sandbox.prefix}/bin/python`;
  }
}

function installerVariables({ root, prefix }: Sandbox): Variables {
  return {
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
}
