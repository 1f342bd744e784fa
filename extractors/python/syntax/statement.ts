import type { Splice } from '../../shared/edit/source-text.js';
import type { TypeScope } from './annotation-scopes.js';
import type { ExportedName } from './exports.js';
import type { Import } from './imports.js';
import type { Reference } from './references.js';
import type { PythonText } from './source-text.js';

/** A statement of a module or class body. Function bodies are not broken down, but for their routes. */
export interface CodeStatement {
  /** `exports` sets or extends `__all__`; `conditional` is an `if` or `try`; `script` is the `__main__` guard. */
  kind:
    | 'function'
    | 'class'
    | 'value'
    | 'import'
    | 'exports'
    | 'conditional'
    | 'script'
    | 'docstring'
    | 'filler'
    | 'other';
  /** The names that a function, class or value binds. */
  names: string[];
  /** Rows count from 0, and include decorators, trailing comments and a value's docstring. */
  firstRow: number;
  lastRow: number;
  /** False when it cannot be cut out: it shares a line with other code, or some of it could not be read. */
  ownsLines: boolean;
  /** A class's body, a conditional's branches, or the body of a function that defines routes. */
  blocks: StatementBlock[];
  /** Its own, not those of its blocks. */
  references: Reference[];
  imports: Import[];
  /** The names in `__all__`. */
  listed: ExportedName[];
  /** What lies between the brackets around `imports` or `listed`. */
  brackets?: Splice;
  /** From the first decorator to the colon, or a value's whole assignment. */
  header: Splice;
  docstring?: Splice;
  /** A function's first statement after its docstring. */
  code?: { start: number; row: number; ownsLine: boolean };
  /** Each decorator's text, without the `@`. */
  decorators: string[];
  /** A value that is only another name. */
  isAlias: boolean;
}

export interface StatementBlock {
  /** The row after the header. */
  firstRow: number;
  statements: CodeStatement[];
  /** A failed import here is caught, or never tried. */
  guard: 'try' | 'type-checking' | undefined;
}

export interface Module {
  path: string;
  source: PythonText;
  body: StatementBlock;
  /** The first and last row of each statement that the parser could not read. */
  unread: [number, number][];
  typeScopes: TypeScope[];
}

/** Every statement of a block, with those inside classes and conditionals. */
export function* allStatements(block: StatementBlock): Generator<CodeStatement> {
  for (const statement of block.statements) {
    yield statement;
    for (const inner of statement.blocks) yield* allStatements(inner);
  }
}

/** Every statement inside a class or conditional. */
export function contentsOf({ blocks }: CodeStatement): CodeStatement[] {
  return blocks.flatMap((block) => [...allStatements(block)]);
}
