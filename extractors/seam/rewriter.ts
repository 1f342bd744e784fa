import type { TestId } from '../../dataset/schema/test-id.js';
import type { Edits, Tree } from '../../tree/tree.js';
import type { Definition, DefinitionId } from './codebase.js';

/** A range of a text, and what replaces it. */
export interface Replacement {
  start: number;
  end: number;
  text: string;
}

export interface FileReplacement extends Replacement {
  file: string;
}

export interface NewName {
  from: string;
  to: string;
  /** It belongs to a class, and not to a module. */
  isMember: boolean;
}

/** One change to a feature that its tests can observe. */
export interface Twist {
  kind:
    | 'message'
    | 'text'
    | 'error'
    | 'key'
    | 'option'
    | 'status'
    | 'limit'
    | 'separator'
    | 'default'
    | 'result'
    | 'guard';
  /** The definition that it changes. */
  definition: DefinitionId;
  /** The parameter whose default it changes, or that it guards. */
  parameter?: string;
  /** For a `guard`: an argument that it refuses, and the type of the error. */
  refuses?: { argument: string; error: string };
  /** Empty for a `guard`, which adds an error. */
  from: string;
  to: string;
  /** In the feature, in its hidden tests and in the docs. No other source is touched. */
  edits: FileReplacement[];
}

/** A twist that a variant has, under the new names. */
export interface StatedTwist extends Omit<Twist, 'edits'> {
  /** The tests that fail without it. */
  tests: TestId[];
}

/** Natural alternatives, the chosen one first. */
export interface Thesaurus {
  /** For a key or another name, in the same style. */
  otherNames(name: string): string[];
  /** The ways to change one phrase of a sentence. */
  rewordings(sentence: string): Replacement[];
}

export interface TwistRequest {
  tree: Tree;
  /** The removed definitions. */
  feature: readonly Definition[];
  /** Those of them whose names a solution must use. */
  named: ReadonlySet<DefinitionId>;
  /** For each of them, the definitions that stay in the source and use it. */
  callers: ReadonlyMap<DefinitionId, readonly Definition[]>;
  /** The definitions that leave the test files. */
  hidden: readonly Definition[];
  /** The graded test functions that ran a line of the feature. */
  testsAt(file: string, line: number): ReadonlySet<DefinitionId>;
  /** The name by which a file is imported. */
  moduleOf(file: string): string;
  /** The project's own guides. */
  guides: readonly string[];
  roleOf(file: string): 'source' | 'test' | 'other';
  thesaurus: Thesaurus;
}

/** What a language must provide to make variants. Nothing that it gives is trusted until tests have run. */
export interface Rewriter {
  /** Whether the language or its standard library gives this name a meaning, as a member or by itself. */
  isReserved(name: string, isMember: boolean): boolean;
  /** Every name that the code spells out. */
  namesIn(tree: Tree): Set<string>;
  /** Gives definitions other names, in code, comments and documents. It adds no line, and removes none. */
  rename(tree: Tree, names: readonly NewName[]): Edits;
  /** A test's id, once `rename` has been applied. */
  renameTest(test: string, names: readonly NewName[]): string;
  /** The same for a text that the code holds as a literal. */
  renameInText(text: string, names: readonly NewName[]): string;
  /** The most promising first. */
  proposeTwists(request: TwistRequest): Twist[];
  apply(tree: Tree, edits: readonly FileReplacement[]): Edits;
}
