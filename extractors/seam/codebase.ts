import type { TestId } from '../../dataset/schema/test-id.js';
import type { Edits, Tree } from '../../tree/tree.js';
import type { Conventions } from './conventions.js';
import type { Passage } from './study.js';
import type { CodeLocation } from './test-run.js';

/** `path::Qualified.name`. */
export type DefinitionId = string;

export interface Definition {
  id: DefinitionId;
  file: string;
  /** Qualified, as in `Class.method`. */
  name: string;
  /** A `script` runs only when its file is the main program. A `statement` is any other loose code. */
  kind: 'function' | 'method' | 'class' | 'type' | 'value' | 'script' | 'statement';
  /** What the language calls it, where `kind` is not the word: an `object` with methods, an `interface`. */
  noun?: string | undefined;
  /** What it is a member of, which may be in another file. It comes first in `definitions`. */
  parent: DefinitionId | undefined;
  role: 'source' | 'test';
  /** First and last line of each piece: overloads, or a property's getter and setter. */
  lines: [number, number][];
  /** `exported` is declared public; `internal` has an ordinary name in a private place. */
  visibility: 'exported' | 'public' | 'internal' | 'private';
  /** Used without being named: protocol methods, overrides, fields, set-up hooks. */
  implicit: boolean;
  /** It is a class only in that it holds tests and what they share, and so goes with the last of them. */
  isGroup?: boolean;
  /** It sets up the instances of its class. */
  constructs: boolean;
  decorated: boolean;
  /** False where it cannot be taken out cleanly, as from one branch of a platform check. */
  removable: boolean;
}

export type EdgeKind =
  | 'inherits'
  /** A second name for the same thing. */
  | 'aliases'
  /** Evaluated at import. */
  | 'loads'
  /** Used when the code runs. */
  | 'calls'
  | 'annotates'
  /** An attribute of an unknown object, whose name only this definition has. */
  | 'names'
  /** The same, where others have that name too. */
  | 'guesses'
  /** Seen in the trace. */
  | 'observed';

export interface Edge {
  from: DefinitionId;
  to: DefinitionId;
  kind: EdgeKind;
  /** The user needs the name even where it runs none of its code, as when its file could not be imported without it. */
  neededAtImport: boolean;
}

/** Where a test is written. */
export type TestLocation =
  /** `holder` is the class that runs it, which may have inherited it. */
  | { kind: 'function'; definition: DefinitionId; holder: DefinitionId | undefined }
  /** An example in a definition's documentation. */
  | { kind: 'example'; definition: DefinitionId }
  /** Made by a plugin or at run time; it goes only with its whole file. */
  | { kind: 'file'; file: string };

export interface CutPlan {
  remove: ReadonlySet<DefinitionId>;
  /** Those of `remove` that stay as empty shells. */
  stub: ReadonlySet<DefinitionId>;
  /** The ids of entries that register some of them, and go too. */
  unregister?: ReadonlySet<string>;
}

export interface DataPlan {
  /** The project once the hidden tests' code is cut out. */
  rest: Tree;
  /** Every case of the tests that go, and of those that stay. */
  hidden: readonly TestId[];
  visible: readonly TestId[];
}

export type StubBehaviour = 'raise' | 'return-nothing';

/** One way in which a definition may be made known to a framework: a decorator, an entry in a table, or its place. */
export interface Registration {
  /**
   * As far as its wording tells. A `job` runs in the background, and a `router` is a value that holds routes or
   * commands. Any other decorator or entry is a `handler`'s.
   */
  kind: 'route' | 'command' | 'job' | 'router' | 'handler';
  /** The path or the name that it gives. */
  label: string | undefined;
  /** What a route answers, with the prefixes of its routers: `GET /api/posts/{id}`, or a path alone for any method. */
  requests: string[];
  /** The router or the parent command. */
  group: DefinitionId | undefined;
  file: string;
  /** None where the definition's place is enough, or where other code calls it. */
  code: string | undefined;
  entry: RegistrationEntry | undefined;
  /** The names by which other code may look it up, as to build a link. */
  lookupNames?: string[];
}

/** A registration that stands apart from its definition. */
export interface RegistrationEntry {
  id: string;
  /** The table, or the code that fills it. */
  holder: DefinitionId;
  /** The other definitions that it hands over. */
  others: DefinitionId[];
  removable: boolean;
}

/** What a user of a definition sees of it. */
export interface Outline {
  /** Decorators and header of each piece, or a value's assignment. Never a body. */
  signatures: string[];
  documentation: Passage[];
  /** The names by which it can be imported, its own module's first. */
  importPaths: string[];
  /** Those of them that come of themselves, through an import of all that a module has. */
  wildcardPaths?: string[];
  /** In a language whose files export names: each file that exports it, its own first. */
  exports?: Export[];
  /** Where tests have titles in prose: those of a test's groups, and its own. Undefined where one is computed. */
  titles?: readonly (string | undefined)[];
  /** Its own module lists it among its public names. */
  isListed: boolean;
  /** The command-line options that a function's body declares: the arguments of each, and the same in Markdown. */
  options: { code: string; summary: string }[];
}

export interface Export {
  file: string;
  /** A name, or the code for a place that is none: `default`, `default.name` or `module.exports`. */
  as: string;
}

export interface FileOutline {
  /** The module's. */
  name: string;
  documentation: Passage[];
  /** The name under which a package offers it, and the file that says so. */
  offeredAs?: { name: string; by: string };
}

/** A piece of code that reads the same however it is spaced and quoted. */
export interface CodeToken {
  /** A `member` follows a dot, and a `label` names an argument. Any other name is a `variable`. */
  kind: 'variable' | 'member' | 'label' | 'keyword' | 'text' | 'number' | 'symbol' | 'comment';
  /** A text is without its quotes and its fields' code, and a comment without its mark. */
  text: string;
  start: number;
  end: number;
  /** The code gives this variable a value here. */
  binds?: boolean;
  /** The code in a template's fields. */
  fields?: string[];
}

export interface Expression {
  /**
   * `data` is a literal, a table, a dotted name, or a call with only such arguments. `access` is any other call or
   * look-up. A `condition` is tested or gives a truth value. All else is a `computation`.
   */
  kind: 'data' | 'access' | 'condition' | 'computation';
  code: string;
}

/** What only a reader of a definition's code sees. A class has none of its own. */
export interface Internals {
  /** Without the one that stands for the object itself. */
  parameters: string[];
  /** Its variables and inner functions, with their parameters. */
  locals: string[];
  /** The attributes that it gives its own object. */
  attributes: string[];
  /** The attributes that it uses, of any object, whose names say that they are private. */
  privateAttributes: string[];
  /** At every depth, apart from single names, literals and the declarations of command-line options. */
  expressions: Expression[];
  /** With its comments. */
  tokens: CodeToken[];
}

export type Standalone =
  | { status: 'moved'; tree: Tree; pathOf(original: string): string }
  | { status: 'impossible'; reason: string };

/** A project's code, parsed. */
export interface Codebase {
  conventions: Conventions;
  definitions: ReadonlyMap<DefinitionId, Definition>;
  edges: readonly Edge[];
  /** Files that could not be read with certainty, and are never edited. */
  leftAlone: readonly { file: string; reason: string }[];
  roleOf(file: string): 'source' | 'test' | 'other';
  /** The innermost definition around a function that ran. */
  locate(location: CodeLocation): DefinitionId | undefined;
  locateTest(test: TestId): TestLocation;
  /** Deletes definitions, and tidies up after them. */
  cut(plan: CutPlan): Edits;
  /** Takes out the data that only hidden tests use, such as their snapshots. It edits no code. */
  hideData?(plan: DataPlan): Edits;
  /** Makes functions do nothing, and leaves all else as it is. */
  stub(functions: ReadonlySet<DefinitionId>, behaviour: StubBehaviour): Edits;
  /** Gives definitions other names, wherever the source files use them. */
  rename(definitions: ReadonlySet<DefinitionId>): Edits;
  /** For level 2: makes a project of these definitions alone, tests too, with its package renamed. */
  extractStandalone?(keep: ReadonlySet<DefinitionId>): Standalone;
  outline(definition: DefinitionId): Outline;
  registrations(definition: DefinitionId): Registration[];
  /** Whether it is the model of a database table that one of the project's migrations makes. */
  isMigrated?(definition: DefinitionId): boolean;
  /** The lines of a function's code, trimmed, without blanks, comments or documentation. */
  body(definition: DefinitionId): string[];
  internals(definition: DefinitionId): Internals;
  /** Divides any text as if it were code. It never fails, since a statement quotes fragments. */
  tokenize(text: string): CodeToken[];
  /** A Markdown code block that declares definitions of one file, inside their classes, with no body. */
  declare(definitions: readonly DefinitionId[]): string;
  outlineFile(file: string): FileOutline;
  /** The numbers of a file's lines that are not blank, comments or documentation. It need not be code. */
  codeLines(file: string): ReadonlySet<number>;
}
