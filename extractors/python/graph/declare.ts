import { lookUp, unique } from '../../../base/collections.js';
import { codeBlock } from '../../../base/markdown.js';
import type { DefinitionId } from '../../seam/codebase.js';
import { outline } from './outline.js';
import type { LinkedModules } from './project.js';
import type { Declaration } from './symbols.js';
import { ownName } from './traits.js';

/** A longer value is data, which a task statement leaves out. */
const MAX_VALUE = 1500;
/** Beyond these, overloads only spell out each number of arguments. */
const MAX_OVERLOADS = 4;
const OVERLOAD = /^@(\w+\.)?overload$/m;
/** Such an implementation leaves it to its overloads to say what it takes. */
const TAKES_ANYTHING = /\(\s*((self|cls),\s*)?\*\w/;
/** A table of functions is the solution, and no declaration. */
const TABLE_OF_CODE = /\n.*\blambda\b[^:\n]*:/;
/** Or a text, which may hold a `#`. */
const COMMENT = /("{3}[\s\S]*?"{3}|'{3}[\s\S]*?'{3}|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|\n? *#.*/g;
const CHECKER_COMMENT = / +# *(type:|noqa|pylint:|pyright:|pragma:|ty:|fmt:).*/g;

/** Definitions as a stub file has them. A class that is not among them only says where its members go. */
export function declare(project: LinkedModules, ids: readonly DefinitionId[]): string {
  const wanted = new Set(ids.map((id) => lookUp(project.symbols, id)));
  const holderOf = ({ definition }: Declaration): Declaration | undefined =>
    project.symbols.get(definition.parent ?? '');

  function lines(symbol: Declaration): string[] {
    const members = [...new Set(symbol.members.values())].flatMap(lines).map((line) => `    ${line}`);
    const { kind } = symbol.definition;
    const existing = kind === 'class' ? `class ${ownName(symbol)}` : `def ${ownName(symbol)}(...)`;
    if (!wanted.has(symbol)) return members.length > 0 ? [`${existing}:  # exists`, ...members] : [];
    const { signatures } = outline(project, symbol);
    // A class may be defined once for type checkers, and then again to be run.
    const isTwice = [symbol, holderOf(symbol)].some(
      (each) => each?.definition.kind === 'class' && each.statements.length > 1,
    );
    const headers = signatures.slice(isTwice && kind !== 'method' ? -1 : 0).map((header) => {
      if (kind === 'function' || kind === 'method' || kind === 'class')
        return header.replace(COMMENT, '$1') + (members.length > 0 ? '' : ' ...');
      return header.length > MAX_VALUE || TABLE_OF_CODE.test(header) ? `${ownName(symbol)} = ...` : header;
    });
    // A function may be defined in each branch of an `if`.
    return [
      ...withFewOverloads(unique(headers)).flatMap((header) =>
        header.replace(CHECKER_COMMENT, '').split('\n'),
      ),
      ...members,
    ];
  }
  const outermost = (symbol: Declaration): Declaration => {
    const holder = holderOf(symbol);
    return holder ? outermost(holder) : symbol;
  };
  const blocks = [...new Set([...wanted].map(outermost))].map((symbol) => lines(symbol).join('\n'));
  return codeBlock(blocks.join('\n\n'), 'python');
}

function withFewOverloads(headers: readonly string[]): string[] {
  const overloads = headers.filter((header) => OVERLOAD.test(header));
  const others = headers.filter((header) => !OVERLOAD.test(header));
  if (others.some((header) => !TAKES_ANYTHING.test(header))) return others;
  const left = overloads.length > MAX_OVERLOADS ? overloads.slice(2) : [];
  return headers.flatMap((header) => {
    if (header === left[0]) return `# … and ${left.length} more overloads`;
    return left.includes(header) ? [] : header;
  });
}
