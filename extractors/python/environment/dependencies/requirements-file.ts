import { posix } from 'node:path';
import { joinPath, readText } from '../../../shared/config/files.js';
import { linesOf } from '../project/ini.js';
import type { PythonProject } from '../project/project.js';
import { type DependencyEntry, type DependencyGroup, requirementExtras } from './requirement.js';

const FILE_NAME = /(^|\/)([^/]*(requirements?|reqs)[^/]*|(requirements|reqs)(\.d)?\/[^/]+)\.(txt|in|pip)$/;
const ROOT_VARIABLE = /(file:\/*)?(\{(toxinidir|tox_root|root(:uri)?)\}|\$\{PROJECT_ROOT\})/g;

/** A group is named by what its path says besides "requirements": `tests/requirements.txt` is `tests`. */
export function requirementsFileGroups(project: PythonProject): DependencyGroup[] {
  return project.files.flatMap((path): DependencyGroup[] => {
    const relative = posix.relative(project.folder, path);
    if (!FILE_NAME.test(relative) || relative.split('/').length > 3) return [];
    if (path.endsWith('.in') && project.tree.has(path.replace(/\.in$/, '.txt'))) return [];
    const words = relative.replace(/\.\w+$/, '').split(/[-_./]/);
    const name = words
      .filter((word) => !/^(requirements?|reqs|d|base|common|main|prod|production)$/.test(word))
      .join('-');
    return [{ source: 'file', name, entries: readRequirementsFile(project, path) }];
  });
}

/** For lines in pip's format that come from the project's settings, not from a requirements file. */
export function parseRequirements(project: PythonProject, lines: readonly string[]): DependencyEntry[] {
  return lines.flatMap((line) => parseLine(project, line, []));
}

/** Paths in it start from the project's folder, where pip is taken to run. */
export function readRequirementsFile(
  project: PythonProject,
  path: string,
  parents: readonly string[] = [],
): DependencyEntry[] {
  if (parents.includes(path)) return [];
  const text = (readText(project.tree, path) ?? '').replace(/\\\n/g, ' ');
  return linesOf(text).flatMap((line) => parseLine(project, line, [...parents, path]));
}

function parseLine(project: PythonProject, raw: string, parents: readonly string[]): DependencyEntry[] {
  const line = raw.replace(ROOT_VARIABLE, '.').replace(/\s+--(hash|config-settings|\w+-option)\b.*/, '');
  const [, option, file] = /^(-r|-c|--requirement|--constraint)[\s=]*(.+)/.exec(line) ?? [];
  if (option && file) {
    const current = parents.at(-1);
    const folder = current ? posix.dirname(current) : project.folder;
    const entries = readRequirementsFile(project, joinPath(folder, file), parents);
    if (!/^--?c/.test(option)) return entries;
    return entries.flatMap((entry) => ('text' in entry ? [{ kind: 'constraint', text: entry.text }] : []));
  }
  const text = line.replace(/^(-e|--editable)[\s=]*/, '').trim();
  // Options such as --index-url are ignored: the lock must install with the machine's own settings.
  if (text === '' || text.startsWith('-')) return [];
  const target = text.replace(/^[\w.-]+(\[[^\]]*\])?\s*@\s*/, '').replace(/^file:(?!\/)/, '');
  if (!/^(\.|[\w-]+\/|[\w.-]+\.(whl|zip|tar\.gz)$)/.test(target)) return [{ kind: 'package', text }];
  const path = joinPath(project.folder, target.replace(/\s*[[;#].*/, ''));
  return [{ kind: 'path', path, extras: requirementExtras(text) }];
}
