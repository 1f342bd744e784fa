import { type AstNode, descendants, field, namedChildren } from './tree.js';

/** Only on the application itself: a router that the factory makes may have a prefix, which we would not see. */
const REGISTERS =
  /^@(app|application)\.(route|api_route|get|post|put|patch|delete|websocket|(cli\.)?command)\(/;

/** The routes and commands that a function defines in its body, and does not use itself. */
export function factoryViews(definition: AstNode, text: string): AstNode[] {
  const body = field(definition, 'body');
  const textOf = (node: AstNode | undefined): string => (node ? text.slice(node.start, node.end) : '');
  const views = namedChildren(body).filter(
    (node) =>
      field(node, 'definition')?.type === 'function_definition' &&
      node.children.some((child) => child.type === 'decorator' && REGISTERS.test(textOf(child))),
  );
  if (!body || views.length === 0) return [];
  const nameOf = (view: AstNode): string => textOf(field(field(view, 'definition'), 'name'));
  const names = [...descendants(body, () => true)]
    .filter((node) => node.type === 'identifier' && node.field !== 'attribute')
    .map(textOf);
  return views.filter((view) => names.indexOf(nameOf(view)) === names.lastIndexOf(nameOf(view)));
}

/** A function as it would be without some statements of its body. */
export function withoutStatements(node: AstNode, statements: readonly AstNode[]): AstNode {
  const holdsOne = statements.some(({ start }) => node.start <= start && start < node.end);
  if (!holdsOne) return node;
  const children = node.children.filter((child) => !statements.includes(child));
  return { ...node, children: children.map((child) => withoutStatements(child, statements)) };
}
