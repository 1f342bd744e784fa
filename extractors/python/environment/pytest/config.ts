import { posix } from 'node:path';
import { join as shellJoin } from 'shlex';
import { joinPath, readText, withParents } from '../../../shared/config/files.js';
import { entriesAt, isTable, valueAt } from '../../../shared/config/values.js';
import { parseIni } from '../project/ini.js';
import type { PythonProject } from '../project/project.js';
import { parseToml } from '../project/toml.js';

export interface PytestConfig {
  /** From the workspace's root. Paths among the values start from its folder. */
  file: string;
  /** As they would be written in `pytest.ini`. */
  values: ReadonlyMap<string, string>;
}

const FILES = [
  'pytest.toml',
  '.pytest.toml',
  'pytest.ini',
  '.pytest.ini',
  'pyproject.toml',
  'tox.ini',
  'setup.cfg',
];
/** Lists that pytest splits as a shell would; it splits the others into lines. */
const WORD_LISTS = /^(addopts|testpaths|pythonpath|norecursedirs|python_\w+|usefixtures|required_plugins)$/;

/** Looks where pytest would, from the project's folder upwards, and only then in the tests' folder. */
export function findPytestConfig({ tree, folder }: PythonProject): PytestConfig | undefined {
  const testFolders = ['tests', 'test', 'testing'].map((name) => joinPath(folder, name));
  const folders = [...withParents(folder), ...testFolders];
  for (const file of folders.flatMap((parent) => FILES.map((name) => joinPath(parent, name)))) {
    const text = readText(tree, file);
    const values = text === undefined ? undefined : readValues(file, text);
    if (values) return { file, values };
  }
  return undefined;
}

function readValues(file: string, text: string): ReadonlyMap<string, string> | undefined {
  const name = posix.basename(file);
  if (name === 'setup.cfg') return parseIni(text).get('tool:pytest');
  if (name === 'tox.ini') return parseIni(text).get('pytest');
  if (name.endsWith('.ini')) return parseIni(text).get('pytest') ?? new Map();

  const toml = parseToml(file, text);
  const table =
    name === 'pyproject.toml'
      ? (valueAt(toml, 'tool', 'pytest', 'ini_options') ?? valueAt(toml, 'tool', 'pytest'))
      : (toml.pytest ?? {});
  if (!isTable(table)) return undefined;
  return new Map(
    entriesAt(table).flatMap(([key, value]) => (isTable(value) ? [] : [[key, asIni(key, value)]])),
  );
}

function asIni(key: string, value: unknown): string {
  if (!Array.isArray(value)) return String(value).trim();
  const items = value.map(String);
  if (!WORD_LISTS.test(key)) return items.map((item) => item.trim().replace(/\s*\n\s*/g, ' ')).join('\n');
  return items.map((item) => (/^[^\s'"\\]+$/.test(item) ? item : shellJoin([item]))).join(' ');
}
