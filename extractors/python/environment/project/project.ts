import { FeatcarveError } from '../../../../base/errors.js';
import type { Tree } from '../../../../tree/tree.js';
import { isWithin, joinPath, type ProjectFolder, readText } from '../../../shared/config/files.js';
import { type ConfigTable, entriesAt, stringAt, valueAt } from '../../../shared/config/values.js';
import { type Ini, parseIni } from './ini.js';
import { parseOptionalToml, parseToml } from './toml.js';

/** A Python project as its files describe it, before any of its code has run. */
export interface PythonProject extends ProjectFolder {
  pyproject: ConfigTable;
  setupCfg: Ini;
  setupPy: string | undefined;
}

export function readProject(tree: Tree, subdir = '.'): PythonProject {
  const folder = joinPath(subdir);
  const files = [...tree.keys()].filter((path) => isWithin(folder, path)).sort();
  if (files.length === 0 && folder !== '.') {
    throw new FeatcarveError(`The repository has no folder "${subdir}". Correct the "subdir" override.`);
  }
  const pyproject = joinPath(folder, 'pyproject.toml');
  return {
    tree,
    folder,
    files,
    pyproject: parseToml(pyproject, readText(tree, pyproject) ?? ''),
    setupCfg: parseIni(readText(tree, joinPath(folder, 'setup.cfg')) ?? ''),
    setupPy: readText(tree, joinPath(folder, 'setup.py')),
  };
}

/** `implied` is a `[project]` table alone, which applications have without ever being built. */
export function packagingOf(project: PythonProject): 'declared' | 'implied' | 'none' {
  const { pyproject, setupCfg, setupPy } = project;
  const tool = (...keys: string[]): unknown => valueAt(pyproject, 'tool', ...keys);
  const switches = [tool('poetry', 'package-mode'), tool('uv', 'package'), tool('pdm', 'distribution')];
  if (switches.includes(false)) return 'none';
  if (setupPy !== undefined && /setuptools|distutils|skbuild|\bsetup\s*\(/.test(setupPy)) return 'declared';
  const named = pyproject.project ?? tool('poetry', 'name') ?? tool('flit', 'metadata');
  if (!named && !setupCfg.get('metadata')?.has('name')) return 'none';
  return pyproject['build-system'] ? 'declared' : 'implied';
}

export function declaredName({ pyproject, setupCfg, setupPy = '' }: PythonProject): string | undefined {
  return (
    stringAt(pyproject, 'project', 'name') ??
    stringAt(pyproject, 'tool', 'poetry', 'name') ??
    setupCfg.get('metadata')?.get('name') ??
    /\bsetup\((?:[^()]*,)?\s*name\s*=\s*["']([\w.-]+)["']/.exec(setupPy)?.[1]
  );
}

/** Whether its build makes an extension module, which it cannot run without. */
export function compiles({ tree, folder, setupPy = '' }: PythonProject): boolean {
  const settings = `${readText(tree, joinPath(folder, 'pyproject.toml'))}\n${setupPy}`;
  return /\b(ext[-_]modules|cffi_modules|cythonize|rust_extensions|maturin|scikit[-_]build\w*|mesonpy)\b/.test(
    settings,
  );
}

/** An editable install with these backends leaves what it compiles apart from the source, or builds again on import. */
export function buildsApart({ tree, folder }: PythonProject): boolean {
  const settings = readText(tree, joinPath(folder, 'pyproject.toml')) ?? '';
  return /^\s*build-backend\s*=\s*["'](mesonpy|scikit_build_core)\b/m.test(settings);
}

/** `hatch.toml` wins over `pyproject.toml`. */
export function hatchEnvironments({ tree, folder, pyproject }: PythonProject): [string, unknown][] {
  const own = parseOptionalToml(readText(tree, joinPath(folder, 'hatch.toml')));
  return [...new Map([...entriesAt(pyproject, 'tool', 'hatch', 'envs'), ...entriesAt(own, 'envs')])];
}
