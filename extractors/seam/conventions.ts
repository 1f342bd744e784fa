import type { TemplateSyntax } from './templates.js';

/** How code in a language is written, as far as selection, the gates and the oracle need to know. */
export interface Conventions {
  /** The language's name on a Markdown code block. */
  codeFence: string;
  /** Other names there that mean code in it. */
  otherFences?: readonly string[];
  /** The name, without its extension, of the file that stands for its folder, if there is one. */
  indexModule?: string;
  /** The same, for the file that runs when its folder is run as a program. */
  mainModule?: string;
  /** Words that are part of many names because of the language, and so say nothing of a feature. */
  fillerWords: readonly string[];
  lineComment: string;
  /** A block comment that has its lines to itself. */
  blockComment?: RegExp;
  /** A line that only closes blocks, and so adds nothing to the length of a body. */
  closingLine?: RegExp;
  /** What its developers say, where that is not "raise" and "attribute". */
  terms?: Terms;
  /** What starts a line of an interactive session in documentation. */
  prompt?: RegExp;
  /** Makes one session of the imports and definitions that a statement's examples share. */
  showSetUp?(statements: readonly string[]): string;
  /** A field of a text template, which is filled in when the code runs. */
  placeholder: RegExp;
  /** How many of a feature's names may stay in the workspace as stubs, because other files need them to load. */
  maxStubs: number;
  /**
   * Its tests have titles in prose, which name whatever a test passes through. They then say less about what belongs
   * together, so definitions become one feature only on stronger signs.
   */
  hasProseTitles?: boolean;
  /** A run costs by its test files more than by its tests, so a sample of tests is taken from few files. */
  hasCostlyTestFiles?: boolean;
  /** Runs a workspace's visible tests, for a person to type. */
  testCommand: readonly string[];
  /** Where the language's web frameworks find a route by name, as to build a link. */
  routeLookup?: RouteLookup;
  templates?: TemplateSyntax;
  vocabulary: Vocabulary;
}

export interface Terms {
  raise: string;
  attribute: string;
  attributes: string;
}

export function termsOf({ terms }: Conventions): Terms {
  return terms ?? { raise: 'raise', attribute: 'attribute', attributes: 'attributes' };
}

export interface RouteLookup {
  /** Its first group is the name that is looked up. */
  call: RegExp;
  /** `given` are the names that the route is registered under, and `group` is its router's. */
  means(
    name: string,
    route: { name: string; file: string; group: string | undefined; given: readonly string[] },
  ): boolean;
}

/** The language's own words, which the oracle meets in questions and in facts. */
export interface Vocabulary {
  /** Keywords that a search leaves out, since most code has them. */
  stopWords: readonly string[];
  /** The constants that a function may return, such as the one for "no value". */
  literals: readonly string[];
  /** How the names of error types end. It must not be empty. */
  exceptionSuffixes: readonly string[];
  /** The members that a question about their class means without naming them, such as the constructor. */
  impliedMember: RegExp;
  /** Names that the language gives a meaning, and that so tell what a question is about. */
  specialName: RegExp;
  /** Words that show that a question asks for a signature, or for the look of some output. */
  cues: { signature: readonly string[]; format: readonly string[] };
  /** How code spells each idea of `evaluation/oracle/terms.ts`. A new key adds an idea. */
  ideas: Readonly<Record<string, RegExp>>;
}
