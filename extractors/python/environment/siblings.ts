import { unique } from '../../../base/collections.js';
import {
  type DependencyEntry,
  extraEntry,
  normalizeName,
  requirementExtras,
  requirementName,
} from './dependencies/requirement.js';
import type { SelectedDependencies } from './dependencies/select.js';
import { offeredModules } from './project/layout.js';
import { readIfValid } from './project/members.js';
import { declaredName, type PythonProject } from './project/project.js';

/** Another project of the repository, and the extras that it is asked for with. */
export interface Sibling {
  project: PythonProject;
  extras: DependencyEntry[];
}

export function memberNamed(members: readonly PythonProject[], name: string): PythonProject | undefined {
  return members.find((member) => name !== '' && normalizeName(declaredName(member) ?? '') === name);
}

/** Takes the repository's own projects out of a selection, so that no index is asked for them. */
export function separateSiblings(
  selection: SelectedDependencies,
  asker: PythonProject,
  members: readonly PythonProject[],
): { selection: SelectedDependencies; siblings: Sibling[] } {
  const memberOf = (text: string): PythonProject | undefined => memberNamed(members, requirementName(text));
  const byName = [...selection.packages, ...selection.optional].flatMap((text) => {
    const project = memberOf(text);
    return project ? { project, extras: requirementExtras(text).map(extraEntry) } : [];
  });
  const byPath = selection.folders.flatMap(({ path, extras }) => {
    const project = members.find(({ folder }) => folder === path) ?? readIfValid(asker.tree, path);
    return project ? { project, extras: extras.map(extraEntry) } : [];
  });
  const outside = (texts: readonly string[]): string[] => texts.filter((text) => !memberOf(text));
  return {
    selection: { ...selection, packages: outside(selection.packages), optional: outside(selection.optional) },
    siblings: [...byName, ...byPath],
  };
}

/** The projects whose modules are imported though no list names them, as at the root of a workspace. */
export function importedSiblings(members: readonly PythonProject[], imports: ReadonlySet<string>): Sibling[] {
  const offering = [...imports].flatMap(
    (name) => members.find((member) => member.folder !== '.' && offeredModules(member).includes(name)) ?? [],
  );
  return unique(offering).map((project) => ({ project, extras: [] }));
}
