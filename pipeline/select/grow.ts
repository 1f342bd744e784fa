import { posix } from 'node:path';
import { closure, isSubset, unique } from '../../base/collections.js';
import { oncePer } from '../../base/once-per.js';
import { asRouter } from '../graph/entry-points.js';
import { usedDirectly } from '../graph/file-subjects.js';
import {
  type Graph,
  isCertain,
  type Link,
  type Node,
  type TestFunction,
  topOf,
  withHolders,
  withMembers,
} from '../graph/graph.js';
import { isKnownEntryPoint, type Subjects } from '../graph/subjects.js';
import { type Anchor, canAnchor, RARE_WORD } from './anchors.js';
import { isCentralDefinition } from './central.js';
import { isReal } from './kinship.js';
import { isLowerLayer, mayServeTemplate } from './layers.js';
import { findReach, namingTests, type Reach } from './reach.js';
import { emptiedRouters } from './unregister.js';

/** The definitions of a feature, each with the reason why it belongs. */
export type Reasons = ReadonlyMap<Node, string>;

export interface GrowRequest {
  graph: Graph;
  subjects: Subjects;
  anchor: Anchor;
  /** Definitions that a run showed other code to need. */
  keep: ReadonlySet<Node>;
}

type Addition = [node: Node, reason: string];

/** A namesake joins if this share of its tests reach the feature. A few may not, such as a parser's tests of syntax errors. */
const MIN_SHARED_TESTS = 0.8;
/** A longer value is data, which no request could ask anybody to type in again. */
const MAX_VALUE_LINES = { own: 30, offered: 5 };

/** Follows the graph from an anchor to its dependents, its namesakes and the helpers that only it uses. */
export function grow(request: GrowRequest): Reasons {
  const { graph, subjects, anchor, keep } = request;
  const reasons = new Map<Node, string>();
  const add = (additions: readonly Addition[]): void => {
    for (const [node, reason] of additions.filter(([each]) => each.removable && !keep.has(each))) {
      for (const each of withMembers(node)) {
        if (!reasons.has(each))
          reasons.set(each, each === node ? reason : `it is a member of ${each.holder?.name}`);
      }
    }
  };

  add(anchor.seeds.map((seed) => [seed, anchor.reason]));
  add((anchor.dependants ?? []).map((node) => [node, 'it is built on the feature, and tested with it']));
  add((anchor.layers ?? []).map((node) => [node, 'it is there only to serve the feature']));
  for (let size = 0; size !== reasons.size; ) {
    size = reasons.size;
    add(dependents(request, reasons));
    const reach = findReach(graph, reasons.keys());
    // A route's name is a common word, such as `index`, which its namesakes share by chance.
    if (anchor.kind !== 'entry') add(companions(request, reach));
    add(helpers(request, reasons, reach));
    const routers = emptiedRouters(graph, subjects, new Set(reasons.keys()));
    add(routers.map((node) => [node, 'nothing else is registered with it']));
    add(leftovers(graph, reasons));
  }
  return reasons;
}

/** What cannot exist without the feature. */
function dependents({ graph, subjects }: GrowRequest, feature: Reasons): Addition[] {
  // A table of routes or commands stays, even empty, because the framework looks it up by name.
  const tables = new Set(
    [...feature.keys()]
      .flatMap((node) => (subjects.entryPoints.get(node) ?? asRouter(graph, node))?.registrations ?? [])
      .flatMap(({ kind, entry }) => (kind === 'handler' ? [] : (entry?.holder ?? []))),
  );
  const jobs = new Set(
    [...feature.keys()].flatMap((node) => (subjects.entryPoints.get(node)?.kind === 'job' ? node.id : [])),
  );
  const isOnlyAboutIt = (node: Node): boolean =>
    node.uses.filter(isCertain).every((link) => feature.has(link.node));
  return [...feature.keys()].flatMap(({ id, users, name, parent, file }) =>
    users.flatMap(({ node, kind }): Addition[] => {
      if (node.role !== 'source' || feature.has(node) || tables.has(node.id)) return [];
      if (kind === 'inherits') return [[node, `it extends ${name}`]];
      if (kind === 'aliases' && node.parent === parent) return [[node, `it is another name for ${name}`]];
      if (jobs.has(id) && kind === 'calls' && node.kind === 'function' && node.file === file)
        return [[node, `it puts ${name} on the queue`]];
      if (node.kind === 'script' && graph.files.get(node.file)?.length === 1)
        return [[node, `it only runs ${name}`]];
      const isLoose = !node.holder && (node.kind === 'value' || node.kind === 'statement');
      return kind === 'loads' && isLoose && isOnlyAboutIt(node) ? [[node, `it only sets up ${name}`]] : [];
    }),
  );
}

/** Namesakes that the feature's tests run, such as the parser and the compiler of one statement. */
function companions(request: GrowRequest, reach: Reach): Addition[] {
  const { subjects, anchor } = request;
  const sharesTests = ({ ranBy }: Node): boolean =>
    ranBy.size > 0 &&
    [...ranBy].filter((test) => reach.tests.has(test)).length >= MIN_SHARED_TESTS * ranBy.size;
  // A parent command runs before each of its subcommands, so shared tests prove nothing about it.
  const isParentCommand = (node: Node): boolean =>
    subjects.entryPoints.has(node) && [...subjects.entryPoints.values()].some(({ group }) => group === node);
  return anchor.seeds.flatMap((seed) =>
    subjects
      .namesakes(seed)
      .filter((node) => canAnchor(node) && node.ranOnImportOf.size === 0 && sharesTests(node))
      .filter((node) => !isParentCommand(node) && isKin(request, node, seed))
      .map((node): Addition => [node, `it is named like ${seed.name}, and the same tests run it`]),
  );
}

/** Whether a namesake is really related. A shared word is not enough: opposites such as `to_text` and `from_text` have one. */
function isKin({ graph, subjects, anchor }: GrowRequest, node: Node, seed: Node): boolean {
  const isRare = subjects.frequency(subjects.keywordOf(seed) ?? '') <= RARE_WORD;
  const isApart = node.file !== seed.file || (node.holder !== undefined && node.holder === seed.holder);
  const uses = (user: Node, used: Node): boolean =>
    withMembers(user).some((each) =>
      each.uses.some((link) => isReal(link) && withHolders(link.node).includes(used)),
    );
  // Nearly every test runs central code, so sharing its tests proves nothing.
  if (anchor.kind === 'large' || isCentralDefinition(graph, subjects, seed))
    return node.ownName === seed.ownName && uses(node, seed);
  const isTwin =
    [...seed.ranBy].filter((test) => node.ranBy.has(test)).length >= MIN_SHARED_TESTS * seed.ranBy.size;
  const isCounterpart = (isRare || isTwin) && isApart && !graph.codebase.conventions.hasProseTitles;
  return isCounterpart || node.ownName === seed.ownName || uses(node, seed) || uses(seed, node);
}

/** What only the feature uses. Helpers may call one another, so it starts with all, and drops each that has a user outside. */
function helpers({ graph, anchor, subjects, keep }: GrowRequest, feature: Reasons, reach: Reach): Addition[] {
  const hasLayers = anchor.seeds.some((seed) => isKnownEntryPoint(subjects, seed));
  const isHelper = (node: Node, user: Node): boolean =>
    canBeTaken(node, user) &&
    !mayServeTemplate(subjects, node) &&
    (isSmallHelper(node, user, reach) ||
      (anchor.kind === 'large' && isSupport(subjects, node, reach)) ||
      (hasLayers && isLowerLayer(graph, subjects, { node, user }, reach)));
  const usedBy = new Map<Node, Node>();
  const suspects = closure(feature.keys(), (user) => {
    const used = user.uses
      .filter(
        (link) =>
          isSure(link) && !isFoundByName(link, user) && !keep.has(link.node) && isHelper(link.node, user),
      )
      .map(({ node }) => node);
    for (const node of used) if (!feature.has(node) && !usedBy.has(node)) usedBy.set(node, user);
    return used.flatMap(withMembers);
  });

  const isOutsider = (node: Node): boolean => node.role === 'source' && !suspects.has(node);
  for (let size = -1; size !== suspects.size; ) {
    size = suspects.size;
    for (const helper of usedBy.keys()) {
      const goesWithHolder = helper.holder !== undefined && suspects.has(helper.holder);
      const isUsed = helper.users.some(
        ({ node }) => suspects.has(node) && !withMembers(helper).includes(node),
      );
      if (goesWithHolder || (isUsed && !realUsers(helper).some(isOutsider))) continue;
      for (const each of withMembers(helper)) if (!feature.has(each)) suspects.delete(each);
    }
  }
  return [...usedBy]
    .filter(([node]) => suspects.has(node) && !(node.holder && suspects.has(node.holder)))
    .map(([node, user]) => [node, `only the feature uses it, from ${user.name}`]);
}

/** Code that calls a private function without naming it was handed it as a callback. */
function realUsers({ users, holder, visibility }: Node): Node[] {
  const mayBeCallback = visibility === 'private' && !holder && users.some(isCertain);
  return users.flatMap(({ node, kind }) => (mayBeCallback && kind === 'observed' ? [] : node));
}

/** Another module's public function, which no source names. Generated code or a table that stays may still ask for it. */
function isFoundByName({ node }: Link, user: Node): boolean {
  if (node.holder || node.visibility === 'private' || node.file === user.file) return false;
  return !node.users.some((link) => link.node.role === 'source' && link.kind !== 'observed');
}

function canBeTaken(node: Node, user: Node): boolean {
  return (
    node.role === 'source' && node.removable && !node.implicit && !isData(node) && user.kind !== 'script'
  );
}

/**
 * A subsystem also takes what was written for it in other modules, and that code's unit tests. What the project
 * exports or teaches in its guides is a feature in its own right, and so is what has helpers of its own.
 */
function isSupport(subjects: Subjects, node: Node, { tests }: Reach): boolean {
  if (node.visibility === 'exported' || subjects.isInGuides(node)) return false;
  const isUnitTest = (test: TestFunction): boolean =>
    usedDirectly(test).some((link) => withHolders(link.node).includes(node));
  for (const test of node.ranBy) if (!tests.has(test) && !isUnitTest(test)) return false;
  return [...node.ranBy].some((test) => tests.has(test)) && !hasOwnHelper(node);
}

function hasOwnHelper(node: Node): boolean {
  const isInside = (other: Node): boolean => withHolders(other).includes(node);
  const servesOnlyIt = (used: Node): boolean =>
    used.users.every(
      ({ node: user }) => user.role !== 'source' || isInside(user) || withHolders(user).includes(used),
    );
  return withMembers(node)
    .flatMap(({ uses }) => uses.filter(isSure).map((link) => link.node))
    .some((used) => used.kind !== 'value' && !used.implicit && !isInside(used) && servesOnlyIt(used));
}

function isSmallHelper(node: Node, user: Node, reach: Reach): boolean {
  // A private helper's own tests go with it. A public one that has its own tests is a feature in its own right.
  const isForeign = node.holder !== undefined && node.holder !== user.holder;
  if (node.visibility === 'private' && isForeign) return isOnlyFor(node, reach);
  if (node.visibility === 'private') return node.ranBy.size <= 2 * reach.tests.size;
  const isNeighbour = node.holder ? node.holder === user.holder : node.file === user.file;
  return (isNeighbour || (node.visibility !== 'exported' && !node.holder)) && isOnlyFor(node, reach);
}

/** Each user of a helper asks again. */
const runsOnlyIn = oncePer((tests: Reach['tests']) =>
  oncePer(({ ranBy }: Node) => ranBy.size <= tests.size && isSubset(ranBy, tests)),
);

function isOnlyFor(node: Node, { tests, tainted }: Reach): boolean {
  // The cheap check comes first. It rules out what the whole project uses.
  if (!runsOnlyIn(tests)(node)) return false;
  const goesAnyway = ({ hosts }: Node): boolean => hosts.length > 0 && isSubset(hosts, tests);
  return namingTests(node).every((user) => tainted.has(user) || goesAnyway(user));
}

/** The constants and statements of a module that has no function or class left. */
function leftovers(graph: Graph, feature: Reasons): Addition[] {
  return unique([...feature.keys()].map((node) => topOf(node).file)).flatMap((file) => {
    const left = (graph.files.get(file) ?? []).filter((node) => !feature.has(node));
    const isLooseEnd = (node: Node): boolean =>
      node.kind !== 'function' &&
      node.kind !== 'class' &&
      !isData(node) &&
      node.users.every((link) => feature.has(link.node) || left.includes(link.node));
    const isPackage = posix.parse(file).name === graph.codebase.conventions.indexModule;
    return !isPackage && left.every(isLooseEnd)
      ? left.map((node): Addition => [node, 'nothing else is left in its file'])
      : [];
  });
}

/** A value that users or tests name must come back exactly, while the solver is free to do without any other. */
function isData(node: Node): boolean {
  const { kind, lineCount, visibility, holder } = node;
  // First, since the users of a shared function may be the whole project.
  if (kind !== 'value') return false;
  const isOffered =
    visibility !== 'private' &&
    (visibility === 'exported' || holder !== undefined || namingTests(node).length > 0);
  return lineCount > MAX_VALUE_LINES[isOffered ? 'offered' : 'own'];
}

/** An attribute's name alone is no proof of a use, unless the definition was seen to run. */
function isSure(link: Link): boolean {
  return isCertain(link) || link.kind === 'observed' || (link.kind === 'names' && link.node.ranBy.size > 0);
}
