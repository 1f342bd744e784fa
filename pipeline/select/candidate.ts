import { posix } from 'node:path';
import { closure, compareText, unique } from '../../base/collections.js';
import { asRouter, type EntryPoint } from '../graph/entry-points.js';
import {
  type Graph,
  isCallable,
  type Node,
  type TestFunction,
  topOf,
  totalLines,
  withHolders,
} from '../graph/graph.js';
import type { Subjects } from '../graph/subjects.js';
import { type Anchor, canAnchor } from './anchors.js';
import { grow, type Reasons } from './grow.js';
import { type Hiding, planHiding } from './hide.js';
import { type OwnTemplates, ownTemplates } from './own-templates.js';
import { findReach } from './reach.js';
import { type Refusal, refuse } from './refusal.js';
import { findRunAtImport, findStubs } from './stubs.js';
import { canUnregister, entriesOf, withRows } from './unregister.js';

/** What runs of the tests showed that the trace had not. */
export interface Lessons {
  /** Definitions that must stay in the workspace. */
  keep: ReadonlySet<Node>;
  stub: ReadonlySet<Node>;
  /** Tests that need the feature after all. */
  broken: ReadonlySet<TestFunction>;
  /** Tests that need a hidden test to have run before them. */
  disturbed: ReadonlySet<TestFunction>;
  /** The paths of templates that must stay. */
  keepTemplates?: ReadonlySet<string>;
}

export const NO_LESSONS: Lessons = {
  keep: new Set(),
  stub: new Set(),
  broken: new Set(),
  disturbed: new Set(),
};

const LARGE_LINES = 300;
/** The share of a large feature that may stay in the workspace. */
const MAX_LEFT = 1 / 4;
const MIN_COMPACTNESS = 0.75;
/** A large feature with this share of a module's code is named after it. */
const MOST_OF_MODULE = 2 / 3;

export interface Candidate {
  anchor: Anchor;
  /** A short name: its module's, if it takes all of that, or else its leading definition's. */
  name: string;
  lead: Node;
  /** What the feature is, as opposed to what it needs. */
  headline: ReadonlySet<Node>;
  reasons: Reasons;
  removed: ReadonlySet<Node>;
  /** The removed definitions that are not inside another. */
  outermost: Node[];
  stubs: ReadonlySet<Node>;
  /** The routes and commands among the removed definitions. */
  entryPoints?: readonly EntryPoint[];
  /** The ids of their entries in tables, which go with them. */
  unregistered?: ReadonlySet<string>;
  templates?: OwnTemplates;
  /** Nothing of its headline is exported, taught in a guide, or reached as a route or a command. */
  isInner?: boolean;
  lineCount: number;
  /** The test functions that need it and can be graded. */
  reaching: TestFunction[];
  /** Those of them that are about it. */
  about: TestFunction[];
  hiding: Hiding | Refusal;
}

export function shapeCandidate(
  graph: Graph,
  subjects: Subjects,
  anchor: Anchor,
  lessons = NO_LESSONS,
): Candidate {
  const keep = anchor.spared ? new Set([...anchor.spared, ...lessons.keep]) : lessons.keep;
  const reasons = grow({ graph, subjects, anchor, keep });
  const removed = new Set(reasons.keys());
  const isOutermost = ({ holder }: Node): boolean => !holder || !removed.has(holder);
  const entryPoints = [...removed]
    .sort(bySourceOrder)
    .flatMap((node) => subjects.entryPoints.get(node) ?? asRouter(graph, node) ?? [])
    .filter(({ kind }) => kind !== 'handler' || anchor.kind === 'entry');
  const templates = ownTemplates(graph, subjects, removed, lessons.keepTemplates);
  const going = { removed, templates: templates.cut };
  const staying = entryPoints.filter((entry) => !canUnregister(graph, subjects, entry, going));
  const tables = new Map(entryPoints.map((entry) => [entry.node, entriesOf(graph, entry, removed)]));
  const needed = new Set([...lessons.stub, ...staying.map(({ node }) => node)]);
  const stubs = findStubs(
    removed,
    needed,
    withRows(
      tables,
      entryPoints.filter(({ node }) => !needed.has(node)),
    ),
  );

  // A value cannot be a stub, so one that an import needs stays as it is.
  const values = [...stubs].filter((node) => !isCallable(node) && node.kind !== 'class');
  if (values.length > 0 && values.every(isOutermost)) {
    return shapeCandidate(graph, subjects, anchor, { ...lessons, keep: new Set([...keep, ...values]) });
  }

  // Nor can a stub do what the rest of the project needs done at import, so a large feature leaves that behind.
  const atImport = findRunAtImport(graph, removed, stubs);
  const left = unique(atImport.map(({ node }) => topOf(node))).filter(
    (node) => removed.has(node) && !keep.has(node),
  );
  if (anchor.kind === 'large' && left.length > 0 && totalLines(left) < MAX_LEFT * totalLines(anchor.seeds))
    return shapeCandidate(graph, subjects, anchor, { ...lessons, keep: new Set([...keep, ...left]) });

  const reach = findReach(graph, removed);
  const headline = headlineOf(anchor, subjects, removed);
  const tests = new Set([...reach.tests, ...lessons.broken]);
  const reaching = [...tests].filter(
    (test) => test.stableCases.length > 0 && graph.codebase.roleOf(test.file) === 'test',
  );
  const isHeadline = (node: Node): boolean => withHolders(node).some((each) => headline.has(each));
  const isAbout = new Set([
    ...[...removed].filter(isHeadline).flatMap((node) => [...(subjects.testsAbout.get(node) ?? [])]),
    ...entryPoints.flatMap(({ node, testsAbout }) => (isHeadline(node) ? [...testsAbout] : [])),
  ]);
  const outermost = [...removed].filter(isOutermost).sort(bySourceOrder);
  const lead = leadOf([...headline].filter(isOutermost), anchor, subjects);
  return {
    anchor,
    name:
      placeOf(graph, anchor) ??
      anchor.topic?.name ??
      commandName(lead, subjects) ??
      nameOf(graph, lead, removed),
    lead,
    headline,
    reasons,
    removed,
    outermost,
    stubs,
    entryPoints,
    unregistered: new Set(
      [...tables].flatMap(([node, entries]) => (stubs.has(node) ? [] : entries.map(({ id }) => id))),
    ),
    templates,
    isInner:
      entryPoints.length === 0 &&
      ![...headline].some((node) => node.visibility === 'exported' || subjects.isInGuides(node)),
    lineCount: totalLines([...outermost.filter(({ kind }) => kind !== 'script'), ...templates.cut]),
    reaching,
    about: reaching.filter((test) => isAbout.has(test)),
    hiding:
      (values[0] && refuse('needed-at-import', `code that stays reads ${values[0].name} at import`)) ??
      (atImport[0] &&
        refuse('needed-at-import', `importing ${atImport[0].file} runs ${atImport[0].node.name}`)) ??
      planHiding(graph, removed, { ...reach, tests: new Set([...tests, ...lessons.disturbed]) }),
  };
}

/** A large feature may have smaller tasks inside it. */
export function isLarge({ lineCount }: Candidate): boolean {
  return lineCount >= LARGE_LINES;
}

/** Whether most of its lines are in the files that it started from. A subclass in a distant module can spoil that. */
export function isCompact({ anchor, outermost, lineCount }: Candidate): boolean {
  const files = new Set(
    [...anchor.seeds, ...(anchor.dependants ?? []), ...(anchor.layers ?? [])].map(({ file }) => file),
  );
  return totalLines(outermost.filter(({ file }) => files.has(file))) >= MIN_COMPACTNESS * lineCount;
}

export function bySourceOrder(a: Node, b: Node): number {
  return compareText(a.file, b.file) || (a.lines[0]?.[0] ?? 0) - (b.lines[0]?.[0] ?? 0);
}

export function filesOf({ outermost }: Candidate): string[] {
  return unique(outermost.map(({ file }) => file));
}

/** The seeds, their namesakes and their subclasses. */
function headlineOf(
  { kind, seeds, dependants = [] }: Anchor,
  subjects: Subjects,
  removed: ReadonlySet<Node>,
): Set<Node> {
  const named = (kind === 'entry' ? [] : seeds)
    .flatMap((seed) => subjects.namesakes(seed))
    .filter((node) => removed.has(node) && canAnchor(node));
  return closure([...seeds, ...named, ...dependants], ({ users, holder }) => [
    ...users.filter(({ kind, node }) => kind === 'inherits' && removed.has(node)).map(({ node }) => node),
    ...(holder && removed.has(holder) ? [holder] : []),
  ]);
}

/**
 * The most visible definition, then one that it started from, then the largest. An abstract base has no tests, and does
 * not lead. Nor does a namesake that a whole module brings along.
 */
function leadOf(headline: readonly Node[], { kind, seeds }: Anchor, { testsAbout }: Subjects): Node {
  const isInModule = ({ file }: Node): boolean => kind === 'module' && file === seeds[0]?.file;
  const rank = (node: Node): number =>
    8 * Number(isInModule(node)) +
    2 * ['private', 'internal', 'public', 'exported'].indexOf(node.visibility) +
    Number(seeds.includes(node) && testsAbout.has(node));
  return headline.reduce((best, node) =>
    (rank(node) - rank(best) || node.lineCount - best.lineCount) > 0 ? node : best,
  );
}

/** A subsystem is named after the folder or the module that it fills. */
function placeOf(graph: Graph, { kind, seeds }: Anchor): string | undefined {
  const [file = '', ...others] = unique(seeds.map((seed) => seed.file));
  if (kind !== 'large') return undefined;
  if (others.length > 0) return posix.basename(posix.dirname(file));
  const code = (graph.files.get(file) ?? []).filter(canAnchor);
  return totalLines(seeds) >= MOST_OF_MODULE * totalLines(code) ? moduleName(graph, file) : undefined;
}

function moduleName({ codebase }: Graph, file: string): string {
  const { name, dir } = posix.parse(file);
  return name === codebase.conventions.indexModule ? posix.basename(dir) : name;
}

/** The classes of commands may all have one name, as Django's do. */
function commandName(lead: Node, { entryPoints }: Subjects): string | undefined {
  const entry = entryPoints.get(lead);
  return lead.kind === 'class' && entry?.kind === 'command' ? entry.fullName : undefined;
}

function nameOf(graph: Graph, lead: Node, removed: ReadonlySet<Node>): string {
  const code = (graph.files.get(lead.file) ?? []).filter(
    ({ kind }) => kind === 'function' || kind === 'class',
  );
  const isModule =
    code.every((node) => removed.has(node)) &&
    code.filter(({ visibility }) => visibility !== 'private').length > 1;
  return isModule ? moduleName(graph, lead.file) : lead.name;
}
