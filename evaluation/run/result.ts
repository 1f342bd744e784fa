import { z } from 'zod';
import { taskSchema } from '../../dataset/schema/task.js';
import { conversationSchema } from '../oracle/conversation.js';
import { usageSchema } from './settings.js';

export const statusSchema = z.enum([
  'resolved',
  'unresolved',
  'not-applied',
  'timeout',
  'tampered',
  /** A task of the run, or one that a filter selected, has no prediction. */
  'missing',
  /** The fault of the machine or the model's provider, never the prediction's. No rate counts it. */
  'error',
]);

const failureKindSchema = z.enum([
  /** A name or an import. */
  'unresolved-name',
  /** A call's arguments, or an attribute. */
  'wrong-signature',
  'wrong-result',
  'timeout',
  /** A test of `pass_to_pass`, whatever its exception. */
  'regression',
  /** The code does not compile, or it ended the process. */
  'crash',
  /** Skipped, expected to fail, or never reported. */
  'not-run',
]);

/** What a solution adds to the workspace's source, less what it takes away. */
const sizeSchema = z.looseObject({ files: z.int(), code_lines: z.int(), complexity: z.int() });

/** Why an attempt failed, and what it looks like. None of this changes its status. */
const diagnosisSchema = z.looseObject({
  /** Failed tests by kind. */
  kinds: z.partialRecord(failureKindSchema, z.int()),
  /** One entry for each different message, the most common first. `test` is the first that gave it. */
  failures: z.array(
    z.looseObject({ kind: failureKindSchema, message: z.string(), test: z.string(), tests: z.int() }),
  ),
  interface: z.looseObject({
    missing: z.array(z.looseObject({ file: z.string(), name: z.string() })),
    different: z.array(
      z.looseObject({ file: z.string(), name: z.string(), expected: z.string(), found: z.string() }),
    ),
  }),
  /** `fail_to_pass` by the tasks that this one contains, or else by test file. Empty for a task of one part. */
  parts: z.array(z.looseObject({ name: z.string(), passed: z.int(), total: z.int() })),
  /** The facts that failed tests depend on, and how many of those tests each has. */
  facts: z.array(
    z.looseObject({
      id: z.string(),
      text: z.string(),
      source: z.enum(['told', 'asked', 'never-had']),
      tests: z.int(),
    }),
  ),
  /** Changed files that the reference solution leaves alone. */
  outside_files: z.array(z.string()),
  /** Null where a source file cannot be parsed. */
  size: z.looseObject({ prediction: sizeSchema.nullable(), reference: sizeSchema.nullable() }),
  checks: z.array(
    z.looseObject({
      command: z.string(),
      status: z.enum(['passed', 'failed', 'timeout', 'error']),
      output: z.string(),
    }),
  ),
});

/** One graded attempt. */
export const resultSchema = z.looseObject({
  instance_id: taskSchema.shape.id,
  n_attempt: z.int(),
  /** The task's digest when it was graded. */
  digest: z.string(),
  /** Absent where the solution was not a patch, and in older reports. */
  patch_sha256: z.string().optional(),
  status: statusSchema,
  /** The status in a sentence. Null when resolved. */
  reason: z.string().nullable(),
  fail_to_pass: z.looseObject({ passed: z.array(z.string()), failed: z.array(z.string()) }),
  pass_to_pass: z.looseObject({ passed: z.int(), failed: z.array(z.string()) }),
  // Older reports lack the next four.
  /** The share of `fail_to_pass` that passed, times that of `pass_to_pass`. It is 1 only if resolved, and null on an error. */
  reward: z.number().nullable().optional(),
  /** The tests that failed, and were excused as flaky. */
  excused: z.array(z.string()).optional(),
  /** Reasons to read the patch. They never change the status. */
  suspicious: z.array(z.string()).optional(),
  /** The share of fresh inputs on which it agrees with the reference solution. Null where none was tried. */
  agreement: z.number().nullable().optional(),
  /** Files of the prediction that were dropped or put back. */
  ignored_files: z.array(z.string()),
  /** Failed tests by exception type. */
  failure_modes: z.record(z.string(), z.int()),
  /** Null where no test was run. */
  diagnosis: diagnosisSchema.nullable(),
  oracle: conversationSchema.shape.summary.nullable(),
  claimed_finished: z.boolean().nullable(),
  usage: usageSchema.nullable(),
  /** How long the grading took. */
  seconds: z.number(),
});

export type Status = z.infer<typeof statusSchema>;
export type AttemptDiagnosis = z.infer<typeof diagnosisSchema>;
export type Result = z.infer<typeof resultSchema>;
/** The part of a result that the tests decide. */
export type Judgement = Pick<Result, 'status' | 'reason' | 'fail_to_pass' | 'pass_to_pass'>;
