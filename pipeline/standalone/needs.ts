import { closure, sum } from '../../base/collections.js';
import { oncePer } from '../../base/once-per.js';
import {
  type Graph,
  hasLine,
  type Node,
  type TestFunction,
  topOf,
  withHolders,
  withMembers,
} from '../graph/graph.js';
import type { Candidate } from '../select/candidate.js';
import { isReal } from '../select/kinship.js';
import { type Refusal, refuse } from '../select/refusal.js';

/** No statement can specify more lines of code than this. */
const MAX_CODE_LINES = 1500;
/** A reference may be this many times its feature, and a little. Beyond that, it is mostly something else. */
const MAX_GROWTH = 2;
const ALLOWANCE = 60;

export interface Needs {
  status: 'found';
  /** Source definitions, and those of the test files. */
  keep: Set<Node>;
}

/** All that a feature needs from its repository, with as many of its tests as need little more. */
export function findNeeds(graph: Graph, candidate: Candidate, minTests: number): Needs | Refusal {
  const sizeOf = codeCounter(graph);
  const feature = [...candidate.removed].filter(({ kind }) => kind !== 'script');
  const limit = Math.min(MAX_CODE_LINES, MAX_GROWTH * sizeOf(feature) + ALLOWANCE);
  let keep = withNeeds(graph, feature);
  if (sizeOf(keep) > limit) {
    const detail = `with all that it needs, it has ${sizeOf(keep)} lines of code, and the limit is ${limit}`;
    return refuse('too-large', detail);
  }

  const tests = candidate.about
    .filter(({ location }) => location.kind === 'function')
    .map((test) => withNeeds(graph, partsOf(test)))
    .sort((a, b) => sizeOf(a) - sizeOf(b));
  let taken = 0;
  for (const needs of tests) {
    const together = new Set([...keep, ...needs]);
    if (sizeOf(together) > limit) continue;
    keep = together;
    taken++;
  }
  return taken >= minTests
    ? { status: 'found', keep }
    : refuse('too-few-tests', `only ${taken} of its tests run without much of the rest of the project`);
}

function partsOf({ node, holder, ran }: TestFunction): Node[] {
  return [...withHolders(node), ...withHolders(holder), ...ran];
}

/** A source class comes whole, so that no branch of the reference calls a method that is not there. */
function withNeeds(graph: Graph, starts: Iterable<Node>): Set<Node> {
  const files = new Set<string>();
  return closure(starts, (node) => {
    const inFile = graph.files.get(node.file) ?? [];
    const used = node.uses.filter(isReal).map((link) => link.node);
    const around =
      node.role === 'source'
        ? withMembers(topOf(node))
        : [...withHolders(node), ...node.members.filter(isNoTest)];
    const fixed = files.has(node.file) ? [] : inFile.filter(staysWithFile);
    files.add(node.file);
    const setUp = node.users
      .map((link) => link.node)
      .filter((user) => user.kind === 'statement' && user.file === node.file && user.role === 'source');
    // Definitions that share a line or a branch go or stay together.
    const bound =
      node.removable || node.kind === 'statement' ? [] : inFile.filter(({ removable }) => !removable);
    return [...used, ...around, ...fixed, ...setUp, ...bound];
  });
}

function isNoTest({ hosts, implicit, users }: Node): boolean {
  return hosts.length === 0 && (implicit || users.length > 0);
}

function staysWithFile({ removable, implicit, role, kind, uses }: Node): boolean {
  return kind === 'statement' ? !removable || uses.length === 0 : role === 'test' && implicit;
}

function codeCounter({ codebase }: Graph): (nodes: Iterable<Node>) => number {
  const codeIn = oncePer((file: string) => [...codebase.codeLines(file)]);
  const sizeOf = oncePer((node: Node) => codeIn(node.file).filter((line) => hasLine(node, line)).length);
  return (nodes) => {
    const all = new Set(nodes);
    const outermost = [...all].filter(({ holder }) => !(holder && all.has(holder)));
    return sum(outermost.filter(({ role }) => role === 'source').map(sizeOf));
  };
}
