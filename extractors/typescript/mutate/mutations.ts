import type { Node } from 'oxc-parser';
import type { TreeFile } from '../../../tree/tree.js';
import type { CodeStep, MutableCode } from '../../seam/mutation.js';
import { type FoundStep, mutableCode } from '../../shared/mutate/mutable-code.js';
import type { CodeText } from '../syntax/code-text.js';
import { readModule } from '../syntax/module.js';
import { isCode } from '../syntax/parse.js';
import { calleeOf, childrenOf, isFunction, pathOf, walk, withoutExport } from '../syntax/tree.js';
import { changesTo, dropping, isText } from './operators.js';

/** Types, and what only joins modules. */
const INERT =
  /^(TS(?!(As|Satisfies|NonNull)Expression|TypeAssertion|ParameterProperty)|Import|Export(All|Specifier)|EmptyStatement|Decorator)/;
/** These do nothing of their own. */
const HOLDS_STEPS =
  /^(Program|(Block|Try|Labeled)Statement|CatchClause|ClassBody|StaticBlock|MethodDefinition)$/;

export function readMutations(file: TreeFile, path: string): MutableCode {
  const module = isCode(path) ? readModule(path, file) : undefined;
  if (!module || 'reason' in module) return { steps: [], mutations: [] };
  const { source, program } = module;
  const found: FoundStep[] = [];

  function visit(node: Node, parent: Node | undefined, outer: FoundStep | undefined, place: Place): void {
    if (INERT.test(node.type) || isLoading(node) || isLabel(node, parent)) return;
    const isBody = isFunction(parent) && parent.body === node;
    const inFunction = place.inFunction || isBody;
    let current = outer;
    if (isStep(node, isBody)) {
      current = { step: stepOf(node, source, inFunction), changes: inFunction ? dropping(node, source) : [] };
      found.push(current);
    }
    // Tests that leave the wording of a message free are not weak.
    const isProse = place.isProse || takesProse(node);
    if (!(isProse && isText(node))) current?.changes.push(...changesTo(node, parent, source));
    for (const child of childrenOf(node)) visit(child, node, current, { inFunction, isProse });
  }
  visit(program, undefined, undefined, { inFunction: false, isProse: false });
  return mutableCode(file, source, found);
}

interface Place {
  inFunction: boolean;
  isProse: boolean;
}

function isStep(node: Node, isBody: boolean): boolean {
  if (
    HOLDS_STEPS.test(node.type) ||
    (withoutExport(node) !== node && /Declaration$/.test(withoutExport(node).type))
  )
    return false;
  return isBody || /(Statement|Declaration)$|^PropertyDefinition$/.test(node.type);
}

/** Up to the first statement or function body inside it. */
function stepOf(node: Node, source: CodeText, inFunction: boolean): CodeStep {
  let end = source.rangeOf(node).end - 1;
  walk(node, (inner) => {
    const isInner = inner !== node && /Statement$|^(SwitchCase|ClassBody)$/.test(inner.type);
    if (isInner && node.type !== 'DoWhileStatement') end = Math.min(end, source.previousCode(inner.start));
    return !isInner;
  });
  return { lines: [source.rowAt(node.start) + 1, source.rowAt(end) + 1], inFunction };
}

/** A directive, or the specifier of a module. */
function isLoading(node: Node): boolean {
  if (node.type === 'ExportNamedDeclaration') return !node.declaration;
  return (
    (node.type === 'ExpressionStatement' && node.expression.type === 'Literal') ||
    calleeOf(node) === 'require'
  );
}

function isLabel(node: Node, parent: Node | undefined): boolean {
  return (
    parent !== undefined && 'computed' in parent && 'key' in parent && parent.key === node && !parent.computed
  );
}

function takesProse(node: Node): boolean {
  if (node.type === 'ThrowStatement' || /Error$|^(Symbol|deprecate|debug|warn)$/.test(calleeOf(node)))
    return true;
  return (
    node.type === 'CallExpression' &&
    /^(this\.)?(console|log(ger)?)\./.test(pathOf(node.callee)?.join('.') ?? '')
  );
}
