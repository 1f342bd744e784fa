import { join as shellJoin } from 'shlex';
import type { Tree } from '../../../../tree/tree.js';
import { joinPath, readText } from '../../../shared/config/files.js';
import { entriesAt, listAt, stringAt, stringsAt, valueAt } from '../../../shared/config/values.js';
import { type Ini, linesOf, parseIni } from './ini.js';
import { parseOptionalToml } from './toml.js';

/** The lines of one setting of a tox environment, by its name in `tox.ini`. */
export type ToxSetting = (key: string) => string[];

const NEWER_NAMES: Readonly<Record<string, string>> = { setenv: 'set_env', changedir: 'change_dir' };
const PYTHON_FACTOR = /^(py(py)?[\d.]*|3\.\d+)t?$/;
/** Factors that choose unreleased or oldest versions, or another job than testing. */
const SPECIAL = /main|master|latest|dev|head|nightly|tip|next|pre|min|old|low|lint|doc|typ|mypy|flake|pypy/;

/** The settings of tox's usual environment for a Python, or for its last one. */
export function readTox(tree: Tree, folder: string, minor?: string): ToxSetting {
  const text = (name: string): string => readText(tree, joinPath(folder, name)) ?? '';
  const tool = valueAt(parseOptionalToml(text('pyproject.toml')), 'tool', 'tox');
  const inis = [text('tox.ini'), stringAt(tool, 'legacy_tox_ini') ?? '', text('setup.cfg')].map(parseIni);
  const tables = [tool, parseOptionalToml(text('tox.toml'))].map((root) => valueAt(root, 'env_run_base'));
  return (key) => [
    ...inis.flatMap((ini) => iniSetting(ini, key, activeFactors(ini, minor))),
    ...tables.flatMap((table) => tomlSetting(table, NEWER_NAMES[key] ?? key)),
  ];
}

function tomlSetting(table: unknown, key: string): string[] {
  if (key === 'set_env')
    return entriesAt(table, key).flatMap(([name, value]) =>
      typeof value === 'string' ? `${name}=${value}` : [],
    );
  return listAt(table, key).flatMap((item) => {
    if (Array.isArray(item)) return shellJoin(stringsAt(item).map(withDefaults).filter(Boolean));
    return stringsAt(item);
  });
}

function activeFactors(ini: Ini, minor: string | undefined): string[] {
  const own = minor ? [`py${minor.replace('.', '')}`, `py${minor}`, minor] : [];
  const core = ini.get('tox') ?? ini.get('tox:tox');
  const environments = linesOf(core?.get('envlist') ?? core?.get('env_list'))
    .flatMap((line) => alternatives(line.replace(/\s/g, '')))
    .map((name) => name.split('-'))
    .filter((factors) => factors.some((factor) => PYTHON_FACTOR.test(factor)))
    .filter((factors) => !factors.some((factor) => SPECIAL.test(factor)));
  const chosen =
    environments.findLast((factors) => factors.some((each) => own.includes(each))) ?? environments.at(-1);
  const others = (chosen ?? []).filter((factor) => !minor || !PYTHON_FACTOR.test(factor));
  return ['py', 'py3', 'test', 'tests', ...own, ...others];
}

/** A line's condition also covers the lines that a reference in it brings. */
function iniSetting(ini: Ini, key: string, active: readonly string[]): string[] {
  const holds = (factor: string): boolean =>
    active.includes(factor.replace('!', '')) !== factor.startsWith('!');
  const read = (section: string, name: string, depth: number): string[] => {
    const values = ini.get(section);
    const value = values?.get(name) ?? values?.get(NEWER_NAMES[name] ?? '') ?? '';
    return linesOf(value.replace(/\\\n/g, ' ')).flatMap((line) => {
      const [, condition, rest = line] = /^([\w!{},.-]+):\s+(.*)/.exec(line) ?? [];
      if (condition && !alternatives(condition).some((factors) => factors.split('-').every(holds))) return [];
      return rest
        .replace(/\{\[([^\]]+)\](\w+)\}/g, (_, other: string, setting: string) =>
          depth > 0 ? read(other, setting, depth - 1).join('\n') : '',
        )
        .split('\n');
    });
  };
  return read('testenv', key, 5).map(withDefaults).filter(Boolean);
}

/** As when tox is called with no arguments and no variables. */
function withDefaults(text: string): string {
  return text
    .replace(/\{env_?python\}/g, 'python')
    .replace(/\{env_?bin_?dir\}\//g, '')
    .replace(/\{env_?tmp_?dir\}/g, '/tmp')
    .replace(/\{(?:posargs:?|env:\w+:)((?:[^{}]|\{[^{}]*\})*)\}/g, '$1');
}

/** `py{39,310},lint` is `py39`, `py310` and `lint`. */
function alternatives(condition: string): string[] {
  return condition.split(/,(?![^{]*\})/).flatMap((part) => {
    const [, before, choices, after] = /^([^{]*)\{([^{}]*)\}(.*)$/.exec(part) ?? [];
    return choices?.split(',').flatMap((choice) => alternatives(`${before}${choice}${after}`)) ?? [part];
  });
}
