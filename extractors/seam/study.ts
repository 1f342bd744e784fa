import type { DefinitionId } from './codebase.js';
import type { LineRanges } from './test-run.js';

/** One paragraph or entry of some documentation, as Markdown. */
export interface Passage {
  kind: 'text' | 'parameter' | 'returns' | 'raises' | 'example';
  text: string;
}

/** Something that code does which its signature and documentation may not say. */
export interface Clue {
  line: number;
  kind:
    | 'error'
    | 'assertion'
    | 'constant'
    | 'display'
    | 'edge'
    | 'decision'
    | 'attribute'
    | 'literal'
    | 'remark';
  /** Markdown that goes on from the definition's name, such as "raises `KeyError(key)`". */
  phrase: string;
  /** What must hold for the line to run, outermost first. */
  conditions: string[];
  /** The attribute that it sets. */
  attribute: string | null;
  /** The literals that the phrase quotes. */
  texts: string[];
  numbers: string[];
}

/** Something that a file spells out. */
export interface Mention {
  line: number;
  /**
   * `name` is an error's; `patched` is a name that a test replaces; `expected` is a text that a result must
   * equal; `checked` is a name whose result an assertion looks at.
   */
  kind: 'text' | 'number' | 'name' | 'attribute' | 'keyword' | 'call' | 'patched' | 'expected' | 'checked';
  value: string;
}

export interface FileNotes {
  clues: Clue[];
  mentions: Mention[];
}

export interface ExampleRequest {
  testFiles: readonly string[];
  /** Definitions of the test files that a reader of the examples does not have. */
  hidden: readonly DefinitionId[];
  feature: LineRanges;
  /** `name` is where the test is written, and `holder` the class that runs it. */
  tests: readonly { id: string; file: string; name: string; holder: string | null }[];
}

/** An interactive session with the real code, which gave the same answers in two runs. */
export interface Example {
  /** The test function that it opens like. */
  test: string;
  /** A Markdown code block. */
  transcript: string;
  /** Keys of the feature's lines that it ran. */
  lines: string[];
}
