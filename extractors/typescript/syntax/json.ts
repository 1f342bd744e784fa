import type { Node } from 'oxc-parser';
import type { Splice } from '../../shared/edit/source-text.js';
import { CodeText } from './code-text.js';
import { parse } from './parse.js';
import { keyOf, unwrap } from './tree.js';

/** A JSON file, which may have comments and trailing commas. Its `source` has a bracket before and after it. */
export function readJson(bytes: Buffer): { source: CodeText; root: Node } | undefined {
  const source = new CodeText(Buffer.concat([Buffer.from('('), bytes, Buffer.from('\n)')]));
  const parsed = parse('data.js', source.text);
  const [statement] = parsed.status === 'parsed' ? parsed.program.body : [];
  if (parsed.status !== 'parsed' || statement?.type !== 'ExpressionStatement') return undefined;
  source.comments = parsed.comments;
  return { source, root: unwrap(statement.expression) };
}

/** The file that `readJson` read, after the splices. */
export function writeJson(source: CodeText, splices: readonly Splice[]): Buffer {
  return source.edited(splices).subarray(1, -2);
}

/** An object's properties, by name. Anything else has none. */
export function entriesOf(node: Node | undefined): [key: string, value: Node, property: Node][] {
  if (node?.type !== 'ObjectExpression') return [];
  return node.properties.flatMap((property): [string, Node, Node][] => {
    const key = property.type === 'Property' ? keyOf(property.key, property.computed) : undefined;
    return key !== undefined && property.type === 'Property' ? [[key, property.value, property]] : [];
  });
}

export function fieldOf(node: Node | undefined, name: string): Node | undefined {
  return entriesOf(node).findLast(([key]) => key === name)?.[1];
}

/** Every string in a value, at any depth. */
export function stringsIn(node: Node | null | undefined): string[] {
  if (node?.type === 'Literal') return typeof node.value === 'string' ? [node.value] : [];
  if (node?.type === 'ArrayExpression') return node.elements.flatMap(stringsIn);
  return entriesOf(node ?? undefined).flatMap(([, value]) => stringsIn(value));
}
