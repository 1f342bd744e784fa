import { z } from 'zod';
import type { Step } from '../../dataset/schema/fresh-inputs.js';
import type { TestId } from '../../dataset/schema/test-id.js';
import type { DefinitionId } from './codebase.js';
import type { LineRanges, TimeLimits } from './test-run.js';

/** `file:line`. */
export type LineKey = string;

const text = z.string();
/** `lines` are those of the feature that ran meanwhile. */
const seen = z.object({ test: text, lines: z.array(text).default([]) });

/** What a caller could see of the feature while a test ran. `at` is a line of the definition that it concerns. */
export const observationSchema = z.discriminatedUnion('event', [
  seen.extend({
    event: z.literal('call'),
    at: text,
    /** Its name, where a test called it by that. */
    callee: text.optional(),
    /** The named arguments that the signature does not list. */
    keywords: z.array(text),
    yields: z.boolean(),
  }),
  // A new object's public attributes: the name, whether it holds the argument of that name, and its value if short.
  seen.extend({
    event: z.literal('object'),
    at: text,
    attributes: z.array(z.tuple([text, z.boolean(), text.nullable()])),
  }),
  seen.extend({ event: z.literal('mapping'), at: text, keys: z.array(text) }),
  seen.extend({
    event: z.literal('error'),
    /** Null where the callee stays in the workspace. */
    at: text.nullable(),
    callee: text,
    is_method: z.boolean(),
    /** With `...` for those that cannot be shown. Null for a property. */
    arguments: text.nullable(),
    type: text,
    message: text,
    /** The line that raised it, if that is the feature's. */
    origin: text.nullable(),
  }),
  seen.extend({
    event: z.literal('request'),
    /** Null where a test sent it to the project. Otherwise the feature sent it. */
    at: text.nullable(),
    /** As in `GET /posts?page=2`. */
    request: text,
    sent: text,
    status: z.int(),
    type: text.default(''),
    location: text.default(''),
    body: text.default(''),
  }),
  seen.extend({
    event: z.literal('command'),
    at: text.nullable(),
    program: text,
    words: z.array(text),
    input: text,
    output: text,
    status: z.int(),
  }),
  seen.extend({ event: z.literal('template'), at: text.nullable(), name: text, keys: z.array(text) }),
  // A test replaced a name in one of the feature's files.
  seen.extend({ event: z.literal('replaced'), target: text, file: text }),
  // The feature called a test's double. `name` is the replaced `target`, or else the parameter that held the double.
  seen.extend({
    event: z.literal('double'),
    at: text,
    target: text.nullable(),
    name: text.nullable(),
    path: text,
    arguments: text,
  }),
]);

export type Observation = z.infer<typeof observationSchema>;
export type ObservationOf<Event extends Observation['event']> = Extract<Observation, { event: Event }>;

/** Something in a body that another solution could well have otherwise, and that tests fail without. */
export const choiceSchema = z.object({
  id: text,
  /**
   * A `bound` is whether a comparison includes its limit, an `order` the direction of a sort, and a `draw` the place of a
   * random number in its sequence. An `omission` is a part of the code that some tests which run it need and others do not.
   */
  kind: z.enum(['key', 'text', 'pattern', 'number', 'bound', 'order', 'draw', 'omission']),
  /** Empty for the last four. */
  value: text,
  /** The key, keyword or attribute that the value is given to, or else empty. */
  label: text,
  /** What it is looked up or stored in, such as `os.environ`. With `alternatives`, the key whose value it may be. */
  holder: text.optional(),
  /** A key that is set, and not looked up. */
  is_stored: z.boolean().optional(),
  /** Those tests failed only because code other than theirs rejected the other spelling by name. */
  is_rejected: z.boolean().optional(),
  /** The texts that are treated like it, and itself. */
  alternatives: z.array(text).optional(),
  lines: z.array(text),
  /** Those that failed once it was made otherwise. */
  tests: z.array(text),
  /** How many tests ran with it made otherwise. */
  tried: z.int(),
});

export type Choice = z.infer<typeof choiceSchema>;

export interface ObserveRequest {
  /** The graded tests, or a sample of them. */
  tests: readonly TestId[];
  /** The tests that run each line of the feature, or some of them, by their places in `tests`. */
  reach: Record<LineKey, number[]>;
  /** How many examples are tried, at most, to find one that shows a choice. */
  examplesPerChoice: number;
  /** Those whose openings may become examples. `holder` is the class that runs one, and may have inherited it. */
  openings: readonly {
    id: TestId;
    file: string;
    name: string;
    holder: [file: string, name: string] | null;
  }[];
  limits: TimeLimits;
  testFiles: readonly string[];
  /** Definitions of the test files that a reader of the examples does not have. */
  hidden: readonly DefinitionId[];
  /** The removed functions. */
  feature: LineRanges;
  /** Those of them that a solution must name. */
  interface: LineRanges;
  /** The parameters of those that have a default. */
  options: readonly string[];
  /** The source files that the tests run. A varied example keeps the words in their literals. */
  sourceFiles: readonly string[];
  /** The other names by which the source seems to offer the interface. */
  importPaths: readonly string[];
  /** The definitions whose documentation has examples. */
  documented: readonly { id: DefinitionId; file: string; module: string; name: string }[];
}

/** A session with the real code. */
export interface Example {
  /** The test function that it was made from. */
  test: TestId;
  /** Its inputs are not the test's. */
  isFresh: boolean;
  /** It is one of several that its test gave, such as a row of a table. The others may be worth showing too. */
  isOneOfMany?: boolean;
  /** Imports and definitions that must run first, one for each name. Examples share them. */
  setUp: string[];
  /** The names in it that the workspace's tests provide. */
  fixtures?: string[];
  /** Those that ran before it unasked, such as a `setUp`. */
  implicit?: string[];
  /** What it takes for granted, as a clause of Markdown, such as "after `add_item()`". */
  given?: string;
  /** The statements with which that ends. */
  after?: string[];
  /** Markdown: a code block, or several with sentences between them. */
  transcript: string;
  /** How many statements that has. One that is about a request or a command line has none. */
  steps: number;
  /** It ends before its test does. */
  isPartial?: boolean;
  /** How many of its requests and command lines run none of the feature. */
  asides?: number;
  /** The options that it gives, and whose absence changes its answers. Absent where that was not tried. */
  options?: string[];
  lines: LineKey[];
  /** The ids of the choices that, made otherwise, change its answers. */
  reveals: string[];
}

/** A session whose inputs are in no test and no example. Grading puts it to solutions. */
export interface FreshSession {
  /** The test function that it was made from. */
  test: TestId;
  /** It was written from the calls that the test made, and may look at more than the test does. */
  isRebuilt: boolean;
  /** Statements that may run once for all sessions. */
  prelude: string[];
  steps: Step[];
  answers: string[];
  /** The code of the steps that are not the test's. */
  changed: string[];
  /** The test's own answers would be wrong for it. */
  differs: boolean;
  lines: LineKey[];
}

/** Only what two runs agreed on. In a text, a part that differed reads `…`. */
export interface Observed {
  observations: Observation[];
  examples: Example[];
  /** Absent where the grader has no `answer`. */
  fresh?: FreshSession[];
  choices: Choice[];
  /** Definitions whose documentation has an example that their code contradicts. */
  contradicted: DefinitionId[];
  /** Those of `importPaths` that do not exist after all. */
  unimportable: string[];
  /** A run met its time limit, so a quieter machine may observe more. */
  isCutShort?: true;
  /** What the first run printed. */
  log: string;
}
