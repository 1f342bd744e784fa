import { type Import, isImport, readImports } from './imports.js';
import { COMPREHENSIONS, comprehensionScope, functionScope, type Scope } from './scope.js';
import { type AstNode, dottedPath, field, namedChildren, plainString } from './tree.js';

/** When a name is evaluated: as a base class, at import, in a call, or never, as a lazy annotation. */
type Moment = 'base' | 'load' | 'call' | 'annotation';

/** A use of a dotted name. */
export interface Reference {
  /**
   * Where the path starts: at a name of the module, at `self` or `super()`, at an object that we know
   * nothing of, in a string such as a patch target, at a fixture, or at an import inside a function.
   */
  origin: 'module' | 'self' | 'super' | 'unknown' | 'text' | 'fixture' | Import;
  path: string[];
  moment: Moment;
  /** In a function's body, which a stub loses. */
  inBody: boolean;
}

export interface ReferenceContext {
  scope: Scope;
  moment: Moment;
  /** Under `from __future__ import annotations`. */
  lazyAnnotations: boolean;
  inClass: boolean;
  inAnnotation?: boolean;
  inBody?: boolean;
}

const DOTTED_NAME = /[\p{L}_][\p{L}\d_]*(?:\.[\p{L}_][\p{L}\d_]*)*/gu;
const TAKES_ATTRIBUTE_NAME = new Set(['getattr', 'hasattr', 'setattr', 'delattr', 'object']);
const TAKES_FIXTURE_NAMES = new Set(['usefixtures', 'getfixturevalue']);
const TAKES_TYPE = new Set(['cast', 'TypeVar', 'NewType']);

/** The names that a piece of code uses and does not bind itself. */
export function findReferences(root: AstNode, text: string, start: ReferenceContext): Reference[] {
  const found = new Map<string, Reference>();

  function add(
    origin: Reference['origin'],
    path: string[],
    { moment, inBody = false }: ReferenceContext,
  ): void {
    const key = [typeof origin === 'string' ? origin : origin.start, moment, inBody, ...path].join();
    found.set(key, { origin, path, moment, inBody });
  }

  function addName([first = '', ...rest]: string[], context: ReferenceContext): void {
    const meaning = context.scope.get(first);
    if (meaning === undefined) add('module', [first, ...rest], context);
    else if (typeof meaning === 'object') add(meaning, rest, context);
    else if (rest.length > 0) add(meaning === 'self' ? 'self' : 'unknown', rest, context);
  }

  function visitAll(nodes: readonly (AstNode | undefined)[], context: ReferenceContext): void {
    for (const node of nodes) if (node?.named) visit(node, context);
  }

  function visit(node: AstNode, context: ReferenceContext): void {
    const path = dottedPath(node, text);
    if (path) addName(path, context);
    else if (isImport(node)) for (const entry of readImports(node, text)) add(entry, [], context);
    else if (node.type === 'function_definition' || node.type === 'lambda') visitFunction(node, context);
    else if (node.type === 'unread') visitUnread(node, context);
    else if (node.type === 'attribute') visitAttribute(node, context);
    else if (node.type === 'string') visitString(node, context);
    else if (node.type === 'call') visitCall(node, context);
    else if (node.type === 'dotted_name') addName(text.slice(node.start, node.end).split('.'), context);
    else if (node.type === 'keyword_argument') visitAll([field(node, 'value')], context);
    else if (node.type === 'class_definition') visitClass(node, context);
    else if (node.type === 'type' && !context.inAnnotation) visitAll(node.children, annotating(context));
    else if (COMPREHENSIONS.has(node.type)) {
      visitAll(node.children, { ...context, scope: comprehensionScope(node, context.scope, text) });
    } else visitAll(node.children, context);
  }

  function visitFunction(node: AstNode, context: ReferenceContext): void {
    for (const parameter of namedChildren(field(node, 'parameters'))) {
      visitAll([field(parameter, 'type'), field(parameter, 'value')], context);
    }
    visitAll([field(node, 'return_type'), field(node, 'type_parameters')], context);
    const scope = functionScope(node, context.scope, text, context.inClass && node.type !== 'lambda');
    const inBody = context.inBody || node.type !== 'lambda';
    visitAll([field(node, 'body')], { ...context, scope, moment: 'call', inClass: false, inBody });
  }

  /** An attribute that a nested class sets is no use of the module's name, as with `fields` in a `Meta`. */
  function visitClass(node: AstNode, context: ReferenceContext): void {
    visitAll([field(node, 'superclasses')], context);
    for (const statement of namedChildren(field(node, 'body'))) {
      const [inner] = namedChildren(statement);
      const setsName = inner?.type === 'assignment' && field(inner, 'left')?.type === 'identifier';
      visitAll(setsName ? [field(inner, 'type'), field(inner, 'right')] : [statement], context);
    }
  }

  /** Any word of it may be a use of any kind. */
  function visitUnread(node: AstNode, context: ReferenceContext): void {
    for (const [name] of text.slice(node.start, node.end).matchAll(DOTTED_NAME)) {
      const path = name.split('.');
      addName(path, context);
      for (const origin of ['unknown', 'text', 'fixture'] as const)
        add(origin, path, { ...context, moment: 'call' });
    }
    // Its imports bind names that nothing else may know of, so all that they bring counts as used.
    visitAll(node.children.filter(isImport), context);
  }

  function visitAttribute(node: AstNode, context: ReferenceContext): void {
    const object = field(node, 'object');
    const isSuper =
      object?.type === 'call' && dottedPath(field(object, 'function'), text)?.join() === 'super';
    add(isSuper ? 'super' : 'unknown', dottedPath(field(node, 'attribute'), text) ?? [], context);
    visitAll([object], context);
  }

  function visitString(node: AstNode, context: ReferenceContext): void {
    const content = plainString(node, text);
    if (content === undefined) visitAll(node.children, context);
    else if (context.inAnnotation) {
      for (const [name] of content.matchAll(DOTTED_NAME))
        addName(name.split('.'), { ...context, moment: 'annotation' });
    } else if (content.includes('.') && content.match(DOTTED_NAME)?.[0] === content) {
      add('text', content.split('.'), { ...context, moment: 'call' });
    }
  }

  function visitCall(node: AstNode, context: ReferenceContext): void {
    const callee = dottedPath(field(node, 'function'), text)?.at(-1) ?? '';
    const args = namedChildren(field(node, 'arguments'));
    const [object, attribute] = [dottedPath(args[0], text), plainString(args[1], text)];

    if (TAKES_ATTRIBUTE_NAME.has(callee) && object && attribute) {
      addName([...object, attribute], { ...context, moment: 'call' });
    }
    if (TAKES_FIXTURE_NAMES.has(callee)) {
      for (const name of args.flatMap((arg) => plainString(arg, text) ?? []))
        add('fixture', [name], { ...context, moment: 'call' });
    }
    if (TAKES_TYPE.has(callee)) {
      const types = callee === 'cast' ? args.slice(0, 1) : args.slice(1);
      visitAll(types, { ...context, inAnnotation: true });
    }
    visitAll(node.children, context);
  }

  visit(root, start);
  return [...found.values()];
}

function annotating(context: ReferenceContext): ReferenceContext {
  const isEvaluated = context.moment !== 'call' && !context.lazyAnnotations;
  return { ...context, inAnnotation: true, moment: isEvaluated ? 'load' : 'annotation' };
}
