import type { Node } from 'oxc-parser';
import {
  childrenOf,
  type FunctionNode,
  isFunction,
  keyOf,
  type NodeOf,
  pathOf,
  walk,
} from '../syntax/tree.js';
import { callIfDefined, GLOBALS, type Probe } from './globals.js';
import type { SourceFile } from './source-file.js';

/** Such statements do nothing where they stand. */
const INERT = /^(Import\w+|ExportAll\w+|TS(Interface|TypeAlias|Declare|ImportEquals)\w+|EmptyStatement)$/;
const STATEMENT = /^(VariableDeclaration|(?!Block|Empty)\w+Statement)$/;

/** Has each function report that it runs. Its number is its place in `probes`. */
export function probeFunctions(file: SourceFile, probes: Probe[]): void {
  walk(file.program, (node, parent) => {
    if (!isFunction(node) || !node.body) return;
    const probe = { file: file.path, ...file.place(node.start), name: nameOf(node, parent) };
    atStart(file, node, callIfDefined(GLOBALS.ran, probes.push(probe) - 1));
  });
}

/** Has each statement within these lines report that it runs. */
export function probeLines(file: SourceFile, ranges: readonly [number, number][], probes: Probe[]): void {
  const lineAt = (offset: number): number => file.place(offset).line;
  function probeFor(lines: number[]): string | undefined {
    const watched = lines.filter((line) => ranges.some(([first, last]) => first <= line && line <= last));
    if (watched.length === 0) return undefined;
    return callIfDefined(GLOBALS.ran, probes.push({ file: file.path, lines: watched }) - 1);
  }

  /** A node's lines, less those that only the statements and functions in it have. */
  function ownLines(node: Node): number[] {
    const [first, last] = [lineAt(node.start), lineAt(node.end - 1)];
    const lines = new Set(Array.from({ length: last - first + 1 }, (_, index) => first + index));
    walk(node, (inner, parent) => {
      const isBody = isFunction(parent) && parent.body === inner;
      if (inner === node || !(isBody || /Statement$|^SwitchCase$/.test(inner.type))) return true;
      for (let line = lineAt(inner.start); line <= lineAt(inner.end - 1); line++) lines.delete(line);
      return false;
    });
    return [...new Set([first, ...lines])];
  }

  walk(file.program, (node, parent) => {
    if (parent?.type === 'ArrowFunctionExpression' && parent.body === node && parent.expression) {
      const probe = probeFor(ownLines(node));
      if (probe) file.insertions.wrap(node, `(${probe},`, ')');
    }
    if (!parent || !STATEMENT.test(node.type) || isDirective(node)) return;
    const isListed = /^(Program|BlockStatement|StaticBlock|SwitchCase)$/.test(parent.type);
    const isBranch =
      node.type !== 'VariableDeclaration' && /^(If|For\w*|\w*While)Statement$/.test(parent.type);
    const probe = isListed || isBranch ? probeFor(ownLines(node)) : undefined;
    if (!probe) return;
    if (isBranch) file.insertions.wrap(node, `{${probe};`, '}');
    else file.insertions.insert(callsSuper(node) ? node.end : node.start, `;${probe};`);
  });
}

/** Has a file report when its top level starts. Gives the code for its end. */
export function probeLoading(file: SourceFile): string {
  const first = file.program.body.find((statement) => !isDirective(statement) && !isInert(statement));
  if (!first) return '';
  // A decorator may stand before `export`.
  const inner = childrenOf(first).flatMap(childrenOf);
  const start = inner.reduce((least, node) => Math.min(least, node.start), first.start);
  file.insertions.insert(start, `;${callIfDefined(GLOBALS.loading, file.path)};`);
  return `\n;${callIfDefined(GLOBALS.loading)};`;
}

/** Has a function evaluate an expression before all else. */
export function atStart({ insertions }: SourceFile, { body }: FunctionNode, expression: string): void {
  if (body?.type === 'BlockStatement') insertions.insert(startOfCode(body), `;${expression};`);
  else if (body) insertions.wrap(body, `(${expression},`, ')');
}

/** Directives only count at the start of a function's body, and TypeScript wants `super()` there. */
export function startOfCode({ body, start }: NodeOf<'BlockStatement'>): number {
  const first = body.find((statement) => !isDirective(statement));
  return (first && callsSuper(first) ? first : body.findLast(isDirective))?.end ?? start + 1;
}

function isDirective(node: Node): boolean {
  return node.type === 'ExpressionStatement' && typeof node.directive === 'string';
}

function isInert(node: Node): boolean {
  if (node.type === 'ExportNamedDeclaration') return !node.declaration || isInert(node.declaration);
  return (
    INERT.test(node.type) || node.type === 'FunctionDeclaration' || ('declare' in node && !!node.declare)
  );
}

function callsSuper(node: Node): boolean {
  const call = node.type === 'ExpressionStatement' ? node.expression : undefined;
  return call?.type === 'CallExpression' && call.callee.type === 'Super';
}

export function nameOf(node: FunctionNode, parent: Node | undefined): string {
  if (node.id) return node.id.name;
  if (parent && 'key' in parent && parent.key)
    return keyOf(parent.key, 'computed' in parent && parent.computed) ?? '';
  if (parent?.type === 'VariableDeclarator') return pathOf(parent.id)?.at(-1) ?? '';
  return (parent?.type === 'AssignmentExpression' && pathOf(parent.left)?.at(-1)) || '';
}
