import { unique } from '../../../../base/collections.js';
import { INSTALLERS, isCompiledServer, isDeveloperTool, providesAny } from './package-names.js';
import {
  ALL_GROUPS,
  type DependencyEntry,
  type DependencyGroup,
  extraEntry,
  normalizeName,
  requirementExtras,
  requirementName,
} from './requirement.js';

/** The project whose dependencies are selected. */
interface DependentProject {
  name: string;
  folder: string;
  /** Without built metadata, `requirements.txt` is what the code itself needs. */
  built: boolean;
  /** Whether its own tests are among those that run. A sibling's seldom are. */
  isTested: boolean;
  /** The outside modules that the tests import, themselves or through the code. */
  imports: ReadonlySet<string>;
}

export interface SelectedDependencies {
  packages: string[];
  /** What only some tests import, and the project lists for another purpose. */
  optional: string[];
  /** The names of the packages that the code itself asks for. */
  runtime: string[];
  constraints: string[];
  /** Archives in the repository, from the workspace's root. */
  paths: string[];
  /** Other projects in it. */
  folders: { path: string; extras: string[] }[];
}

type Leaf = Exclude<DependencyEntry, { kind: 'group' }>;

const TEST_GROUP = /^(unit-?|py)?test(s|ing)?$/;
const LOOSE_TEST_GROUP =
  /^((dev|ci|core|base|unit|py3?)-test(s|ing)?|test(s|ing)?-(dev|ci|core|base|unit|py3?|deps))$/;
const DEV_GROUP = /^(dev|devel|develop|development|default|local|ci|)$/;
const ARCHIVE = /\.(whl|zip|tar\.\w+|tgz)$/;

/** What to install so that the tests run. Every name in it is one that the project declares. */
export function selectDependencies(
  groups: readonly DependencyGroup[],
  dependent: DependentProject,
): SelectedDependencies {
  const leaves = (wanted: (group: DependencyGroup) => boolean): Leaf[] =>
    groups.filter(wanted).flatMap((group) => flatten(group, groups, dependent));
  const named = (pattern: RegExp): Leaf[] =>
    leaves(
      ({ source, name }) =>
        dependent.isTested && !['tox', 'ci', 'runtime'].includes(source) && pattern.test(normalizeName(name)),
    );
  const isImported = (leaf: Leaf): boolean => providesAny(nameOf(leaf), dependent.imports);
  const withoutTools = (all: Leaf[]): Leaf[] =>
    all.filter((leaf) => !isDeveloperTool(nameOf(leaf)) || isImported(leaf));

  const runtime = leaves(({ source }) => source === 'runtime');
  const plain = dependent.built
    ? []
    : withoutTools(leaves(({ source, name }) => source === 'file' && name === ''));
  const automated = withoutTools(
    leaves(({ source }) => source === 'ci' || (source === 'tox' && dependent.isTested)),
  );
  const candidates = [named(TEST_GROUP), named(LOOSE_TEST_GROUP), withoutTools(named(DEV_GROUP))];
  const tests = candidates.find((group) => group.some(({ kind }) => kind !== 'constraint'));
  const chosen = [
    ...runtime,
    ...[...plain, ...(tests ?? []), ...automated].filter((leaf) => !INSTALLERS.includes(nameOf(leaf))),
  ].filter((leaf) => !isCompiledServer(nameOf(leaf)) || isImported(leaf));

  // Lists for different jobs may pin different versions, so the first that names a package decides.
  const imported: Leaf[] = [];
  for (const group of groups) {
    const taken = new Set([...chosen, ...imported].map(nameOf));
    imported.push(
      ...leaves((other) => other === group).filter((leaf) => isImported(leaf) && !taken.has(nameOf(leaf))),
    );
  }
  const paths = chosen.filter((leaf) => leaf.kind === 'path');
  return {
    packages: textsOf(chosen, 'package'),
    optional: textsOf(imported, 'package'),
    runtime: unique([...runtime, ...plain].map(nameOf)),
    constraints: textsOf(chosen, 'constraint'),
    paths: unique(paths.map(({ path }) => path).filter((path) => ARCHIVE.test(path))),
    folders: paths.filter(({ path }) => !ARCHIVE.test(path)).map(({ path, extras }) => ({ path, extras })),
  };
}

export function mergeSelections(selections: readonly SelectedDependencies[]): SelectedDependencies {
  const all = <T>(part: (selection: SelectedDependencies) => T[]): T[] => unique(selections.flatMap(part));
  const packages = all((each) => each.packages);
  const names = new Set(packages.map(requirementName));
  return {
    packages,
    optional: all((each) => each.optional).filter((text) => !names.has(requirementName(text))),
    runtime: all((each) => each.runtime),
    constraints: all((each) => each.constraints),
    paths: all((each) => each.paths),
    folders: all((each) => each.folders),
  };
}

function textsOf(leaves: readonly Leaf[], kind: 'package' | 'constraint'): string[] {
  return unique(leaves.flatMap((leaf) => (leaf.kind === kind ? [leaf.text] : [])));
}

/** The entries of a group, with each group that it includes replaced by that group's entries. */
function flatten(
  start: DependencyGroup,
  groups: readonly DependencyGroup[],
  dependent: DependentProject,
): Leaf[] {
  const seen = new Set<DependencyGroup>();
  const visit = (group: DependencyGroup): Leaf[] => {
    if (seen.has(group)) return [];
    seen.add(group);
    return group.entries
      .flatMap((entry) => ownExtras(entry, dependent)?.map(extraEntry) ?? [entry])
      .flatMap((entry) => {
        if (entry.kind !== 'group') return [entry];
        const isNamed = (name: string): boolean =>
          [ALL_GROUPS, normalizeName(name)].includes(normalizeName(entry.name));
        return groups.filter(({ source, name }) => source === entry.source && isNamed(name)).flatMap(visit);
      });
  };
  return visit(start);
}

/** A project that asks for itself, by name or by path, means its extras. */
function ownExtras(entry: DependencyEntry, dependent: DependentProject): string[] | undefined {
  if (entry.kind === 'path' && entry.path === dependent.folder) return entry.extras;
  if (entry.kind !== 'package' || requirementName(entry.text) !== normalizeName(dependent.name))
    return undefined;
  return requirementExtras(entry.text);
}

function nameOf(leaf: Leaf): string {
  return leaf.kind === 'package' ? requirementName(leaf.text) : '';
}
