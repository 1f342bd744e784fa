import { unique } from '../../../../collections.js';
import { INSTALLERS, isDeveloperTool, providesAny } from './package-names.js';
import {
  type Entry,
  extraEntry,
  type Group,
  normalizeName,
  requirementExtras,
  requirementName,
} from './requirement.js';

export interface Subject {
  name: string;
  folder: string;
  /** Without built metadata, `requirements.txt` is what the code itself needs. */
  built: boolean;
  /** The modules that its tests import, less its own. */
  testImports: ReadonlySet<string>;
}

export interface Selection {
  packages: string[];
  /** What only some tests import, and the project lists for another purpose. */
  optional: string[];
  constraints: string[];
  /** Other projects and archives in the repository, from the workspace's root. */
  paths: string[];
}

type Leaf = Exclude<Entry, { kind: 'group' }>;

const TEST_GROUP = /^(unit-?|py)?test(s|ing)?$/;
const LOOSE_TEST_GROUP =
  /^((dev|ci|core|base|unit|py3?)-test(s|ing)?|test(s|ing)?-(dev|ci|core|base|unit|py3?|deps))$/;
const DEV_GROUP = /^(dev|devel|develop|development|default|ci|)$/;

/** What to install so that the tests run. Every name in it is one that the project declares. */
export function selectDependencies(groups: readonly Group[], subject: Subject): Selection {
  const leaves = (wanted: (group: Group) => boolean): Leaf[] =>
    groups.filter(wanted).flatMap((group) => flatten(group, { groups, subject, seen: new Set() }));
  const named = (pattern: RegExp): Leaf[] =>
    leaves(({ source, name }) => !['tox', 'runtime'].includes(source) && pattern.test(normalizeName(name)));
  const isImported = (leaf: Leaf): boolean => providesAny(nameOf(leaf), subject.testImports);
  const withoutTools = (all: Leaf[]): Leaf[] =>
    all.filter((leaf) => !isDeveloperTool(nameOf(leaf)) || isImported(leaf));

  const runtime = leaves(({ source }) => source === 'runtime');
  const plain = subject.built
    ? []
    : withoutTools(leaves(({ source, name }) => source === 'file' && name === ''));
  const tox = withoutTools(leaves(({ source }) => source === 'tox'));
  const tests = [named(TEST_GROUP), named(LOOSE_TEST_GROUP), withoutTools(named(DEV_GROUP))].find(
    asksForAnything,
  );
  const chosen = [
    ...runtime,
    ...[...plain, ...(tests ?? []), ...tox].filter((leaf) => !INSTALLERS.includes(nameOf(leaf))),
  ];

  // Lists for different jobs may pin different versions, so the first that names a package decides.
  const imported: Leaf[] = [];
  for (const group of groups) {
    const taken = new Set([...chosen, ...imported].map(nameOf));
    imported.push(
      ...leaves((other) => other === group).filter((leaf) => isImported(leaf) && !taken.has(nameOf(leaf))),
    );
  }
  return {
    packages: textsOf(chosen, 'package'),
    optional: textsOf(imported, 'package'),
    constraints: textsOf(chosen, 'constraint'),
    paths: unique(chosen.flatMap((leaf) => (leaf.kind === 'path' ? [leaf.path] : []))),
  };
}

function textsOf(leaves: readonly Leaf[], kind: 'package' | 'constraint'): string[] {
  return unique(leaves.flatMap((leaf) => (leaf.kind === kind ? [leaf.text] : [])));
}

interface Walk {
  groups: readonly Group[];
  subject: Subject;
  seen: Set<Group>;
}

function flatten(group: Group, walk: Walk): Leaf[] {
  if (walk.seen.has(group)) return [];
  walk.seen.add(group);
  return group.entries
    .flatMap((entry) => ownExtras(entry, walk.subject)?.map(extraEntry) ?? [entry])
    .flatMap((entry) => {
      if (entry.kind !== 'group') return [entry];
      return walk.groups
        .filter(
          ({ source, name }) => source === entry.source && normalizeName(name) === normalizeName(entry.name),
        )
        .flatMap((included) => flatten(included, walk));
    });
}

/** A project that asks for itself, by name or by path, means its extras. */
function ownExtras(entry: Entry, subject: Subject): string[] | undefined {
  if (entry.kind === 'path' && entry.path === subject.folder) return entry.extras;
  if (entry.kind !== 'package' || requirementName(entry.text) !== normalizeName(subject.name))
    return undefined;
  return requirementExtras(entry.text);
}

function nameOf(leaf: Leaf): string {
  return leaf.kind === 'package' ? requirementName(leaf.text) : '';
}

function asksForAnything(leaves: readonly Leaf[]): boolean {
  return leaves.some(({ kind }) => kind !== 'constraint');
}
