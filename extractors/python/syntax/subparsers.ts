import { callInfoOf } from './call-info.js';
import { parseNodes } from './parse.js';
import { type AstNode, descendants, dottedPath, field, namedChildren, plainString } from './tree.js';

/** A subcommand as argparse declares it: in several statements, around a variable. */
interface Subparser {
  /** Its name, after those of its parents. */
  name: string;
  /** The places in the block of the statements that declare it. */
  indexes: number[];
  /** Those statements do nothing else, and it has no subcommands of its own. */
  isSelfContained: boolean;
}

/** A call that stands in a branch for one subcommand, as in `if args.command == "add": add(args)`. */
interface Dispatch {
  name: string;
  path: string[];
  row: number;
}

/** The subparser whose method the statement at `index` calls, if it is one. */
export function readSubparser(block: AstNode, index: number, text: string): Subparser | undefined {
  const statements = namedChildren(block);
  const [variable = ''] = callInfoOf(expressionOf(statements[index]), text).receiver;
  const first = assignmentBefore(statements, index, variable, text);
  const { callee, label } = callInfoOf(expressionOf(statements[first]), text);
  if (callee.at(-1) !== 'add_parser' || label === undefined) return undefined;

  const variables = new Set([variable]);
  const subparser = {
    name: namesAt(statements, first, text).join(' '),
    indexes: [first],
    isSelfContained: true,
  };
  for (const [place, statement] of statements.entries()) {
    if (place <= first) continue;
    const [value, target] = [expressionOf(statement), targetOf(statement, text)];
    const isAboutIt = [...descendants(value ?? statement)].some(
      (node) =>
        node.type === 'identifier' && isVariable(node) && variables.has(text.slice(node.start, node.end)),
    );
    if (!isAboutIt) {
      if (target) variables.delete(target);
      continue;
    }
    // Such as a group of its options.
    if (target) variables.add(target);
    subparser.indexes.push(place);
    if (value?.type !== 'call' || text.slice(value.start, value.end).includes('.add_subparsers('))
      subparser.isSelfContained = false;
  }
  return subparser;
}

/** A branch counts only where it makes one call of its own, and its module declares a subcommand of that name. */
export function readDispatches(text: string): Dispatch[] {
  const nodes = text.includes('add_parser(') ? parseNodes(text) : [];
  const calls = nodes.filter(({ type }) => type === 'call').map((call) => callInfoOf(call, text));
  const declared = new Set(
    calls.filter(({ callee }) => callee.at(-1) === 'add_parser').map(({ label }) => label),
  );
  return nodes.flatMap((branch) => {
    const test = branch.type === 'case_clause' ? namedChildren(branch)[0] : field(branch, 'condition');
    const isEquality = branch.type === 'case_clause' || test?.children[1]?.type === '==';
    const name = isEquality
      ? namedChildren(test).flatMap((node) => plainString(node, text) ?? [])[0]
      : undefined;
    const [only, ...others] = namedChildren(field(branch, 'consequence'));
    if (name === undefined || !declared.has(name) || !only || others.length > 0) return [];
    return [...descendants(only)].flatMap((node) => {
      const path = node.type === 'call' ? dottedPath(field(node, 'function'), text) : undefined;
      return path ? { name, path, row: node.row } : [];
    });
  });
}

function namesAt(statements: readonly AstNode[], index: number, text: string): string[] {
  const { callee, label, receiver } = callInfoOf(expressionOf(statements[index]), text);
  const parent = assignmentBefore(statements, index, receiver[0] ?? '', text);
  const own = callee.at(-1) === 'add_parser' && label !== undefined ? [label] : [];
  return parent < 0 ? own : [...namesAt(statements, parent, text), ...own];
}

function assignmentBefore(statements: readonly AstNode[], index: number, name: string, text: string): number {
  return statements.findLastIndex((statement, place) => place < index && targetOf(statement, text) === name);
}

function isVariable({ field: role }: AstNode): boolean {
  return role !== 'attribute' && role !== 'name';
}

function targetOf(statement: AstNode, text: string): string | undefined {
  const [inner] = statement.children;
  return inner?.type === 'assignment' ? dottedPath(field(inner, 'left'), text)?.join('.') : undefined;
}

function expressionOf(statement: AstNode | undefined): AstNode | undefined {
  const [inner] = statement?.type === 'expression_statement' ? statement.children : [];
  return inner?.type === 'assignment' ? field(inner, 'right') : inner;
}
