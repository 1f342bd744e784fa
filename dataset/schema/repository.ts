import { z } from 'zod';
import type { Tree } from '../../tree/tree.js';
import type { EnvironmentRecord, StoredSettings } from './environment.js';

/** `baseline.json`: how the untouched suite behaves. */
export const baselineSchema = z.looseObject({
  format: z.literal(1),
  seconds: z.number(),
  slowest_test_seconds: z.number(),
  /** Gives each test its own time limit. Present where some tests are slow. */
  test_times: z
    .looseObject({
      /** The longest time of a test that is not slow, with or without the slow ones running before it. */
      call_seconds: z.number().nonnegative(),
      fixture_seconds: z.number().nonnegative(),
      slow: z.record(z.string(), z.number().nonnegative()),
    })
    .optional(),
  stable_tests: z.int(),
  /** Tests and test files that are never graded. */
  left_out: z.array(
    z.looseObject({
      test: z.string(),
      kind: z.string(),
      reason: z.string(),
      /** How many test functions a file holds. */
      tests: z.int().optional(),
    }),
  ),
});

/** A line of `candidates.jsonl`. */
export const candidateSchema = z.looseObject({
  format: z.literal(1),
  feature: z.string(),
  level: z.literal([1, 2]).default(1),
  files: z.array(z.string()),
  /** `proposed` is only seen in a dry run; `left-alone` is a file that could not be read safely. */
  verdict: z.enum(['verified', 'refused', 'proposed', 'left-alone']),
  /** A short code that refusals are counted by. */
  reason: z.string().nullable(),
  detail: z.string().nullable(),
  lines: z.int().nullable(),
  /** How many test functions reach it. */
  tests: z.int().nullable(),
  task: z.string().nullable(),
  /** For a variant: the id of its original. */
  variant_of: z.string().optional(),
});

/** A line of `blame.jsonl`: a commit, and the lines of the source that it wrote. */
export const blameSchema = z.looseObject({
  format: z.literal(1),
  commit: z.string(),
  /** Its author's date, in UTC. */
  day: z.iso.date(),
  subject: z.string(),
  /** By file, the first and last line of each run. */
  lines: z.record(z.string(), z.array(z.tuple([z.int().positive(), z.int().positive()]))),
});

export type BlameRecord = z.infer<typeof blameSchema>;
export type BaselineRecord = z.infer<typeof baselineSchema>;
export type TestTimes = NonNullable<BaselineRecord['test_times']>;
export type CandidateRecord = z.infer<typeof candidateSchema>;

/** All that a repository's folder holds. */
export interface RepositoryFiles<Settings extends StoredSettings = StoredSettings> {
  source: Tree;
  /** For writing only: the commit's day and time, which go into `repository.json`. */
  day?: string;
  time?: string;
  environment: EnvironmentRecord<Settings>;
  baseline: BaselineRecord;
  candidates: readonly CandidateRecord[];
  /** Absent where the source came without a history. */
  blame?: readonly BlameRecord[];
}
