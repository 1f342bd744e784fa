import { type Ini, linesOf, parseIni } from '../project/ini.js';
import { joinPath, type Project, readText } from '../project/project.js';
import { parseOptionalToml, stringAt, stringsAt, valueAt } from '../project/toml.js';
import { type Entry, extraEntry, type Group } from './requirement.js';
import { parseRequirements } from './requirements-file.js';

type Setting = (key: string) => string[];

/** What tox installs in its default environment. `minor` is such as `3.12`. */
export function toxGroups(project: Project, minor: string): Group[] {
  const text = (name: string): string => readText(project.tree, joinPath(project.folder, name)) ?? '';
  const tool = valueAt(project.pyproject, 'tool', 'tox');
  const inis = [
    parseIni(text('tox.ini')),
    parseIni(stringAt(tool, 'legacy_tox_ini') ?? ''),
    project.setupCfg,
  ];
  const settings: Setting[] = [
    ...inis.map(
      (ini): Setting =>
        (key) =>
          iniSetting(ini, key, minor),
    ),
    ...[tool, parseOptionalToml(text('tox.toml'))].map(
      (table): Setting =>
        (key) =>
          stringsAt(table, 'env_run_base', key),
    ),
  ];
  return settings.map((setting) => ({ source: 'tox', name: 'test', entries: entriesOf(project, setting) }));
}

function entriesOf(project: Project, setting: Setting): Entry[] {
  const names = (key: string): string[] => setting(key).flatMap((line) => line.split(/[\s,]+/));
  return [
    ...parseRequirements(project, setting('deps')).filter(
      (entry) => !('text' in entry && entry.text.includes('{')),
    ),
    ...names('extras').map(extraEntry),
    ...names('dependency_groups').map((name): Entry => ({ kind: 'group', source: 'group', name })),
  ];
}

function iniSetting(ini: Ini, key: string, minor: string): string[] {
  const value = (ini.get('testenv')?.get(key) ?? '').replace(
    /\{\[([^\]]+)\](\w+)\}/g,
    (_, section: string, name: string) => ini.get(section)?.get(name) ?? '',
  );
  const active = ['py', 'py3', `py${minor.replace('.', '')}`, `py${minor}`, minor, 'test', 'tests'];
  const holds = (factor: string): boolean =>
    active.includes(factor.replace('!', '')) !== factor.startsWith('!');
  return linesOf(value).flatMap((line) => {
    const [, condition, rest = ''] = /^([\w!{},.-]+):\s+(.*)/.exec(line) ?? [];
    if (!condition) return [line];
    return alternatives(condition).some((factors) => factors.split('-').every(holds)) ? [rest] : [];
  });
}

/** `py{39,310},lint` is `py39`, `py310` and `lint`. */
function alternatives(condition: string): string[] {
  return condition.split(/,(?![^{]*\})/).flatMap((part) => {
    const [, before, choices, after] = /^([^{]*)\{([^{}]*)\}(.*)$/.exec(part) ?? [];
    return choices?.split(',').flatMap((choice) => alternatives(`${before}${choice}${after}`)) ?? [part];
  });
}
