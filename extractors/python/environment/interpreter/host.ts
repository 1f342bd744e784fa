import { access, constants, readdir, realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import { z } from 'zod';
import { unique } from '../../../../base/collections.js';
import { oncePer } from '../../../../base/once-per.js';
import { pathFolders } from '../../../shared/services/platform.js';
import { scriptPath } from './scripts.js';
import { minorOf, SUPPORTED } from './versions.js';

const interpreterSchema = z.object({
  path: z.string(),
  version: z.string(),
  /** The folders that it needs to run. */
  homes: z.array(z.string()),
  /** The folders that hold packages and bundled wheels: its own, and those of the system's Pythons. */
  packages: z.array(z.string()),
  /** A wheel or a folder that holds pip. */
  pip: z.string().nullable(),
});

export type Interpreter = z.infer<typeof interpreterSchema>;

/** Reads what `describe_interpreter.py` prints. Start-up warnings may come before it. */
export function parseInterpreters(output: string): Interpreter[] {
  const lines = output.split('\n').filter((line) => line.startsWith('{"path"'));
  return lines.map((line) => interpreterSchema.parse(JSON.parse(line)));
}

/** Gives nothing if the command is not a working Python. */
export async function probeInterpreter(command: string): Promise<Interpreter[]> {
  const args = ['-I', scriptPath('describe_interpreter.py')];
  const { stdout } = await execa(command, args, { reject: false, stdin: 'ignore', timeout: 60_000 });
  return parseInterpreters(stdout ?? '').slice(-1);
}

/** Each repository needs the list twice, and a machine may have a dozen Pythons. */
const probeOnce = oncePer(probeInterpreter);

/** The supported Pythons of this machine: those on PATH, then those of pyenv, uv, conda and the like. */
export async function findInterpreters(): Promise<Interpreter[]> {
  const names = ['python3', ...SUPPORTED.map((minor) => `python${minor}`)];
  const files = await findPrograms(names, await managedFolders());
  const candidates = files.filter((file) => !/python3\.[0-8]m?$/.test(file));
  const working = (await Promise.all(candidates.map(probeOnce))).flat();
  return [...new Map(working.map((found) => [found.path, found])).values()].filter(({ version }) =>
    SUPPORTED.includes(minorOf(version)),
  );
}

export async function findUv(): Promise<string | undefined> {
  return process.env.FEATCARVE_UV === '0' ? undefined : (await findPrograms(['uv']))[0];
}

/** The real paths of the programs of these names, on PATH and then in `others`. */
async function findPrograms(names: readonly string[], others: readonly string[] = []): Promise<string[]> {
  // A shim is slow, and runs another version in each folder. The versions behind it are found anyway.
  const onPath = pathFolders().filter((folder) => basename(folder) !== 'shims');
  const paths = [...onPath, ...others].flatMap((folder) => names.map((name) => join(folder, name)));
  return unique(await Promise.all(paths.map(executable))).filter((file) => file !== undefined);
}

async function managedFolders(): Promise<string[]> {
  const { PYENV_ROOT, UV_PYTHON_INSTALL_DIR, XDG_DATA_HOME, MAMBA_ROOT_PREFIX } = process.env;
  const home = homedir();
  const data = XDG_DATA_HOME || join(home, '.local/share');
  const condas = ['miniconda3', 'miniforge3', 'anaconda3', 'mambaforge', 'micromamba', '.conda']
    .map((name) => join(home, name))
    .concat('/opt/conda', MAMBA_ROOT_PREFIX || []);
  const parents = [
    join(PYENV_ROOT || join(home, '.pyenv'), 'versions'),
    UV_PYTHON_INSTALL_DIR || join(data, 'uv/python'),
    join(data, 'mise/installs/python'),
    join(home, '.asdf/installs/python'),
    ...condas.map((conda) => join(conda, 'envs')),
  ];
  const children = await Promise.all(
    parents.map(async (parent) =>
      (await readdir(parent).catch(() => [])).sort().map((name) => join(parent, name)),
    ),
  );
  return [...children.flat(), ...condas].map((prefix) => join(prefix, 'bin'));
}

function executable(path: string): Promise<string | undefined> {
  return access(path, constants.X_OK)
    .then(() => realpath(path))
    .catch(() => undefined);
}
