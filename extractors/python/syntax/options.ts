import { codeSpan } from '../../../base/markdown.js';
import type { Outline } from '../../seam/codebase.js';
import { partsOf } from './call-info.js';
import { parseNodes } from './parse.js';
import { type AstNode, dottedPath, field, namedChildren, plainString } from './tree.js';

/** These only shape the help, or name a variable. */
const UNSEEN = new Set(['help', 'metavar', 'dest', 'version']);
/** A number, a constant, a built-in type, or a list of texts. Anything else is the solver's to work out. */
const PLAIN =
  /^([\d.-]+|True|False|None|[A-Z][A-Z_\d]+|int|float|str|Path|[[(]?(["'][^"']*["'],? ?)+[\])]?)$/;

/** Each call that declares a command's option. */
export function readOptions(code: string): Outline['options'] {
  const codeOf = (node?: AstNode): string => code.slice(node?.start, node?.end).replace(/\s*\n\s*/g, ' ');
  return parseNodes(code, ({ type }) => type !== 'decorator').flatMap((node) => {
    if (!declaresOption(node, code)) return [];
    const parts = partsOf(node);
    const keywords = new Map(
      parts.flatMap((part) =>
        part.type === 'keyword_argument' ? [[codeOf(field(part, 'name')), field(part, 'value')]] : [],
      ),
    );
    const names = parts.flatMap((part) => plainString(part, code) ?? []).map(codeSpan);
    const settings = [...keywords].flatMap(([name, value]) =>
      !UNSEEN.has(name) && PLAIN.test(codeOf(value)) ? codeSpan(`${name}=${codeOf(value)}`) : [],
    );
    const help = textOf(keywords.get('help'), code).replace(/ *\(default: %\(default\)s\)/, '');
    const summary = [
      names.join(', '),
      settings.length > 0 && ` (${settings.join(', ')})`,
      help && `: ${help}`,
    ];
    return {
      code: parts.map(codeOf).join(', '),
      summary: names.length > 0 ? summary.filter(Boolean).join('') : '',
    };
  });
}

export function declaresOption(node: AstNode, text: string): boolean {
  const name = dottedPath(field(node, 'function'), text)?.at(-1) ?? '';
  return node.type === 'call' && /^(add_)?(argument|option)$/.test(name);
}

/** On one line. Empty for a text that is worked out. */
function textOf(node: AstNode | undefined, code: string): string {
  const isJoined = node?.type === 'parenthesized_expression' || node?.type === 'concatenated_string';
  const pieces = isJoined ? namedChildren(node).map((part) => textOf(part, code)) : [plainString(node, code)];
  return pieces.every(Boolean) ? pieces.join('').replace(/(\\n|\s)+/g, ' ') : '';
}
