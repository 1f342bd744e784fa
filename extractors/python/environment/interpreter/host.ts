import { access, constants, readdir, realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, delimiter, isAbsolute, join } from 'node:path';
import { execa } from 'execa';
import { z } from 'zod';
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
export function parseInterpreter(output: string): Interpreter | undefined {
  const line = output.split('\n').findLast((text) => text.startsWith('{"path"'));
  return line === undefined ? undefined : interpreterSchema.parse(JSON.parse(line));
}

export async function probeInterpreter(command: string): Promise<Interpreter | undefined> {
  const args = ['-I', scriptPath('describe_interpreter.py')];
  const { stdout } = await execa(command, args, { reject: false, stdin: 'ignore', timeout: 60_000 });
  return parseInterpreter(stdout ?? '');
}

const probed = new Map<string, Promise<Interpreter | undefined>>();

/** Every repository asks twice, and a machine may have a dozen. */
function probeOnce(file: string): Promise<Interpreter | undefined> {
  const known = probed.get(file) ?? probeInterpreter(file);
  probed.set(file, known);
  return known;
}

/** The supported Pythons of this machine: those on PATH, then those of pyenv, uv, conda and the like. */
export async function findInterpreters(): Promise<Interpreter[]> {
  // A shim is slow, and stands for another version in each folder. What it can run is listed anyway.
  const folders = [
    ...pathFolders().filter((folder) => basename(folder) !== 'shims'),
    ...(await managedFolders()),
  ];
  const names = ['python3', ...SUPPORTED.map((minor) => `python${minor}`)];
  const files = await Promise.all(
    folders.flatMap((folder) => names.map((name) => executable(join(folder, name)))),
  );
  const candidates = [...new Set(files)]
    .filter((file) => file !== undefined)
    .filter((file) => !/python3\.[0-8]m?$/.test(file));
  const working = (await Promise.all(candidates.map(probeOnce))).filter((found) => found !== undefined);
  return [...new Map(working.map((found) => [found.path, found])).values()].filter(({ version }) =>
    SUPPORTED.includes(minorOf(version)),
  );
}

export async function findUv(): Promise<string | undefined> {
  if (process.env.FEATCARVE_UV === '0') return undefined;
  const folders = pathFolders().filter((folder) => basename(folder) !== 'shims');
  const files = await Promise.all(folders.map((folder) => executable(join(folder, 'uv'))));
  return files.find((file) => file !== undefined);
}

function pathFolders(): string[] {
  return (process.env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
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

async function executable(path: string): Promise<string | undefined> {
  try {
    await access(path, constants.X_OK);
    return await realpath(path);
  } catch {
    return undefined;
  }
}
