import { oncePer } from '../../../base/once-per.js';
import type { TreeFile } from '../../../tree/tree.js';
import type { CodeStep, MutableCode } from '../../seam/mutation.js';
import { SourceText } from '../../shared/edit/source-text.js';
import { type FoundStep, mutableCode, type Replacement } from '../../shared/mutate/mutable-code.js';
import { parse } from '../syntax/parse.js';
import { type AstNode, descendants, field, isDocstring, namedChildren } from '../syntax/tree.js';
import { changesTo, dropping, isText } from './operators.js';

/** Code that no test is meant to run, and statements that do nothing when they are run. */
const NEVER_RUN = /^if (\w+\.)?TYPE_CHECKING:|^if __name__ == ["']__main__["']:/;
const INERT = /^(\.\.\.$|pass$|(global|nonlocal|assert)\b|__(all|slots)__\b)/;
/** Calls whose texts are for people or for type checkers. */
const TAKES_PROSE = /(^|\.)(cast|TypeVar|warn|warning|debug|exception)$|log\w*\.(info|error)$/i;

/** Many tasks come from one file, which is read only once. */
export const readMutations = oncePer(findMutations);

function findMutations(file: TreeFile): MutableCode {
  const source = new SourceText(file.bytes);
  const root = parse(source.text);
  return mutableCode(file, source, root ? [...walkBlock(root, false, source)] : []);
}

function* walkBlock(block: AstNode, inFunction: boolean, source: SourceText): Generator<FoundStep> {
  for (const statement of namedChildren(block)) {
    const text = source.slice(statement);
    if (isDocstring(statement) || isDeclaration(statement) || NEVER_RUN.test(text) || INERT.test(text))
      continue;
    yield* walkStatement(field(statement, 'definition') ?? statement, inFunction, source);
  }
}

function* walkStatement(node: AstNode, inFunction: boolean, source: SourceText): Generator<FoundStep> {
  const colon = node.children.findIndex(({ type }) => type === ':');
  const header = colon < 0 ? node.children : node.children.slice(0, colon + 1);
  if (node.type !== 'else_clause' && node.type !== 'finally_clause') {
    const step: CodeStep = { lines: [node.row + 1, (header.at(-1) ?? node).endRow + 1], inFunction };
    const within = changesWithin({ ...node, children: header }, source);
    yield { step, changes: inFunction ? [...dropping(node), ...within] : within };
  }
  for (const part of node.children.slice(header.length)) {
    if (part.type === 'block')
      yield* walkBlock(part, inFunction || node.type === 'function_definition', source);
    else yield* walkStatement(part, inFunction, source);
  }
}

function changesWithin(statement: AstNode, source: SourceText): Replacement[] {
  const nodes = [...descendants(statement, (node) => node.type !== 'type' && !isText(node))];
  const isProse = (node: AstNode): boolean =>
    node.type === 'raise_statement' ||
    (node.type === 'call' && TAKES_PROSE.test(source.slice(field(node, 'function') ?? node)));
  // Tests that leave the wording of a message free are not weak.
  const messages = new Set(nodes.filter(isProse).flatMap((node) => [...descendants(node)].filter(isText)));
  return nodes.filter((node) => !messages.has(node)).flatMap((node) => changesTo(node, source));
}

/** As in `count: int`. */
function isDeclaration({ children: [first] }: AstNode): boolean {
  return first?.type === 'assignment' && !field(first, 'right');
}
