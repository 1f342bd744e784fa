import type { Step } from '../../dataset/schema/fresh-inputs.js';
import type { TimeLimits } from './test-run.js';

/** A task's fresh inputs, without their answers. */
export interface Questions {
  prelude: readonly string[];
  inputs: readonly (readonly Step[])[];
  limits: TimeLimits;
}

/** By the input's place. An input that goes wrong has only the answers up to there, or no entry. */
export type Answers = ReadonlyMap<number, readonly string[]>;
