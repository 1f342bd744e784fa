/** One paragraph or entry of some documentation, as Markdown. */
export interface Passage {
  kind: 'text' | 'parameter' | 'returns' | 'raises' | 'example';
  text: string;
}

/** Something that a file spells out. */
export interface Mention {
  line: number;
  /**
   * A `template` has `{}` for each field. `stored` is a public attribute that is given a value, and `private` one that is
   * not public. `expected` is a text that a result must equal, and `checked` a name whose result an assertion looks at.
   * A `snapshot` is a comparison with an output that is stored apart from the test.
   */
  kind:
    | 'text'
    | 'template'
    | 'number'
    | 'attribute'
    | 'stored'
    | 'private'
    | 'expected'
    | 'checked'
    | 'snapshot';
  value: string;
}

/** Code that a statement may quote. */
export interface Quotable {
  line: number;
  code: string;
}

export interface FileNotes {
  mentions: Mention[];
  /** For a line that raises an error: the condition, if it has under seven tokens and names only parameters. */
  guards: Quotable[];
  /** The values of constants that hold nothing but literals. */
  data: Quotable[];
}
