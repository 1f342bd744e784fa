import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import type { StoredRepository } from '../harness/stored.js';

export interface Venv {
  folder: string;
  python: string;
  version: string;
}

export interface VenvRequest {
  repository: StoredRepository;
  minor: string;
  folder: string;
  /** Packages beyond the lock file. */
  tools?: readonly string[];
}

async function answer(program: string, ...args: string[]): Promise<string | undefined> {
  const { failed, stdout } = await execa(program, args, { reject: false });
  return failed ? undefined : stdout;
}

export async function findPython(minor: string): Promise<{ path: string; version: string }> {
  const pyenv = join(process.env.PYENV_ROOT ?? join(homedir(), '.pyenv'), 'versions');
  const installed = (await readdir(pyenv).catch(() => [])).filter((name) => name.startsWith(`${minor}.`));
  const paths = [
    `python${minor}`,
    ...installed.map((name) => join(pyenv, name, 'bin', 'python')),
    await answer('uv', 'python', 'find', '--no-project', minor),
  ];
  for (const path of paths) {
    const version = path && (await answer(path, '-c', 'import platform; print(platform.python_version())'));
    if (path && version) return { path, version };
  }
  throw new Error(`There is no Python ${minor}. Put python${minor} on PATH.`);
}

/** The project is imported from the workspace, so all that is installed of it is what describes it. */
async function describeProject(venv: Venv, { environment }: StoredRepository): Promise<void> {
  const { name, version, metadata } = environment.project;
  const { stdout: site } = await execa(venv.python, ['-c', 'import site; print(site.getsitepackages()[0])']);
  for (const [file, content] of Object.entries(metadata)) {
    const path = join(site, `${name.replace(/[^\w]+/g, '_')}-${version}.dist-info`, file);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, content);
  }
  const scripts = /^\[console_scripts\]([^[]*)/m.exec(metadata['entry_points.txt'] ?? '')?.[1] ?? '';
  for (const [, script = '', module, target] of scripts.matchAll(/^(\w[\w.-]*) *= *([\w.]+):([\w.]+)/gm)) {
    const code = `import sys, importlib\nsys.exit(importlib.import_module("${module}").${target}())\n`;
    await writeFile(join(venv.folder, 'bin', script), `#!${venv.python}\n${code}`, { mode: 0o755 });
  }
}

/** A virtual environment made from a repository's stored lock file and metadata, and nothing else. */
export async function buildVenv(request: VenvRequest, cancelSignal: AbortSignal): Promise<Venv> {
  const { repository, minor, folder, tools = [] } = request;
  const base = await findPython(minor);
  const venv = { folder, python: join(folder, 'bin', 'python'), version: base.version };
  const hasUv = (await answer('uv', '--version')) !== undefined;
  await execa(base.path, ['-m', 'venv', ...(hasUv ? ['--without-pip'] : []), folder], { cancelSignal });

  const install = (...args: string[]): Promise<unknown> =>
    hasUv
      ? execa('uv', ['pip', 'install', '--quiet', '--python', venv.python, ...args], { cancelSignal })
      : execa(venv.python, ['-m', 'pip', 'install', '--quiet', ...args], { cancelSignal });
  await install('--no-deps', '--requirement', join(repository.folder, 'requirements.lock'));
  if (tools.length > 0) await install(...tools);
  await describeProject(venv, repository);
  return venv;
}
