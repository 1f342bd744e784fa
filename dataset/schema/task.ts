import { z } from 'zod';
import { LANGUAGE_NAMES, storedSettingsSchema } from './environment.js';
import { type Fact, factSchema } from './fact.js';
import type { FreshInputs } from './fresh-inputs.js';
import { baselineSchema } from './repository.js';

/** The name of the package that a level-2 solution writes. */
export const SCRATCH_PACKAGE = 'agent_code';

/** The gates that every task passes, in the order in which extraction runs them. */
export const GATE_NAMES = [
  'fail_to_pass',
  'stub',
  'gold',
  'pass_to_pass',
  'rename',
  'literals',
  'leak',
  'black_box',
] as const;

export type GateName = (typeof GATE_NAMES)[number];

/** Who can write a statement in place of the generated one. */
export const REVISERS = ['model', 'agent', 'curator'] as const;

export const gateStatusSchema = z.enum(['passed', 'failed', 'inconclusive', 'not-run']);

/** A gate's verdict. Its other fields are the evidence, and differ from gate to gate. */
export const gateSchema = z.looseObject({ status: gateStatusSchema, summary: z.string().optional() });

export const removedSchema = z.looseObject({
  file: z.string(),
  /** Qualified, as in `Class.method`. */
  name: z.string(),
  kind: z.enum(['function', 'method', 'class', 'type', 'value', 'script', 'statement']),
  /** True when a solution must use this name. */
  interface: z.boolean(),
  /** True when the workspace keeps an empty definition, because an import needs the name. */
  stub: z.boolean(),
  /** Why it is part of the feature, as a phrase. */
  reason: z.string(),
  /** First and last line of each piece of it in the source. */
  lines: z.array(z.tuple([z.int(), z.int()])),
});

export const strengthSchema = z.looseObject({
  mutants: z.int(),
  killed: z.int(),
  score: z.number(),
  /** The share of the removed functions' statements that the hidden tests run. */
  line_coverage: z.number(),
  /** Each `diff` applies to the solved tree. */
  survivors: z
    .array(z.looseObject({ file: z.string(), line: z.int(), kind: z.string(), diff: z.string() }))
    .default([]),
  /** The solutions that each lack one file's share of the gold patch, and the files that no test missed. */
  partial: z.looseObject({ solutions: z.int(), survivors: z.array(z.string()) }).optional(),
});

export const difficultySchema = z.looseObject({
  stratum: z.enum(['S1', 'S2', 'S3', 'S4']),
  edges: z.int(),
  /** The constraint graph. An edge goes from the user to the used. */
  graph: z
    .looseObject({
      nodes: z.array(z.looseObject({ id: z.string(), written: z.boolean() })),
      edges: z.array(z.tuple([z.string(), z.string()])),
    })
    .optional(),
});

/** When the removed lines were written, by their authors' dates. */
export const writtenSchema = z.looseObject({
  first: z.iso.date(),
  median: z.iso.date(),
  last: z.iso.date(),
  /** How many commits wrote them. */
  commits: z.int(),
});

export const variantSchema = z.looseObject({
  /** The original task's id. */
  of: z.string(),
  seed: z.int(),
  /** What the tests observe to be different from the original. */
  twists: z.array(
    z.looseObject({
      kind: z.string(),
      from: z.string(),
      to: z.string(),
      /** The definition that it changes, under its new name. */
      symbol: z.string().optional(),
      /** The parameter whose default it changes, or that it guards. */
      parameter: z.string().optional(),
    }),
  ),
  /** The new names of the project and of the interface. */
  names: z.array(z.looseObject({ from: z.string(), to: z.string() })).optional(),
});

/** `variant/project.json`: how a variant's project differs from its repository, apart from the changed files. */
export const variantProjectSchema = z.looseObject({
  format: z.literal(1),
  /** The repository's files that it does not have at that path. */
  removed: z.array(z.string()),
  /** A hash of the files in the archive, whose own bytes may differ from one zlib to another. */
  files: z.string(),
  environment: storedSettingsSchema,
  baseline: baselineSchema,
  /** The hidden tests, by the ids that they have without the twists. */
  control_tests: z.array(z.string()),
});

export const taskSchema = z.looseObject({
  format: z.literal(1),
  id: z.string().regex(/^[A-Za-z0-9_-][A-Za-z0-9._-]*$/),
  feature_key: z.string(),
  digest: z.string(),
  language: z.enum(LANGUAGE_NAMES),
  title: z.string(),
  /** Absent in a task that was stored before statements could be revised. */
  statement_by: z.enum(['generated', ...REVISERS]).optional(),
  level: z.literal([1, 2]),
  repo: z.looseObject({
    name: z.string(),
    url: z.string(),
    commit: z.string(),
    license: z.string().nullable(),
    dir: z.string().regex(/^[A-Za-z0-9_-][A-Za-z0-9._-]*$/),
  }),
  import_roots: z.array(z.string()),
  fail_to_pass: z.array(z.string()),
  pass_to_pass: z.array(z.string()),
  /** The tests of `pass_to_pass` that only `tests.patch` brings. */
  hidden_pass_to_pass: z.array(z.string()),
  /** How many stable tests stay in the workspace and are not in `pass_to_pass`. Absent in a task of an earlier release. */
  unlisted_tests: z.int().nonnegative().optional(),
  excluded: z.array(z.looseObject({ test: z.string(), reason: z.string() })),
  protected: z.array(z.string()),
  removed: z.array(removedSchema),
  size: z.looseObject({ lines: z.int(), code_lines: z.int(), files: z.int() }),
  /** Null outside git. Absent in a task that was stored before tasks had dates. */
  written: writtenSchema.nullish(),
  variant: variantSchema.nullish(),
  parts: z.array(z.string()),
  overlaps: z.array(z.string()),
  gates: z.record(z.string(), gateSchema),
  strength: strengthSchema.nullable(),
  difficulty: difficultySchema.nullable(),
  /** By spec level, the share that it states of the facts on which hidden tests depend. */
  spec_coverage: z.record(z.string(), z.number()).default({}),
  flags: z.array(z.string()),
  /** What its language cannot provide, such as `examples` or `mutants`. */
  unsupported: z.array(z.string()).optional(),
});

/** `generated.json`: all that a revision replaced, so that it can be undone. */
export const generatedSchema = z.looseObject({
  format: z.literal(1),
  /** The name of the revision's file, less its suffix. */
  basis: z.string().regex(/^[0-9a-f]+$/),
  task: z.object(taskSchema.shape).pick({
    digest: true,
    title: true,
    statement_by: true,
    gates: true,
    spec_coverage: true,
    flags: true,
  }),
  facts: factSchema.array(),
  specs: z.record(z.string().regex(/^[\w-]+$/), z.string()),
});

export type Gate = z.infer<typeof gateSchema>;
export type Removed = z.infer<typeof removedSchema>;
export type Strength = z.infer<typeof strengthSchema>;
export type Difficulty = z.infer<typeof difficultySchema>;
export type Written = z.infer<typeof writtenSchema>;
export type Task = z.infer<typeof taskSchema>;

export interface VariantFiles {
  project: z.infer<typeof variantProjectSchema>;
  /** The files that differ from the repository's, packed. */
  archive: Buffer;
  /** Puts the original solution, under the new names, in place of the variant's. */
  recallPatch: Buffer;
  /** Then takes the twists out of the tests too. */
  controlPatch: Buffer;
}

/** All that a task's folder holds. Patches are bytes, because source files may have any encoding. */
export interface TaskFiles {
  task: Task;
  goldPatch: Buffer;
  testsPatch: Buffer;
  /** Adds to the workspace only the tests that the examples came from. Empty where there are none. */
  samplePatch: Buffer;
  facts: readonly Fact[];
  /** Markdown by spec level. */
  specs: Readonly<Record<string, string>>;
  /** Text by file name. */
  logs: Readonly<Record<string, string>>;
  /** Absent where none was found, and in older tasks. No digest covers them, since they decide no status. */
  freshInputs?: FreshInputs;
  /** Only where the statement is a revision. */
  generated?: z.infer<typeof generatedSchema>;
  /** Only in a variant. */
  variant?: VariantFiles;
}
