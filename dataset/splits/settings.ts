// Kept apart from the schema, so that the command line can offer the defaults without loading zod.

export interface SplitSettings {
  /** How many tasks each of the two splits should have. */
  lite: number;
  fast: number;
  seed: number;
  /** The share of tasks for `test`, or null for no `train` and `test`. */
  holdout: number | null;
  /** The most that any setup may resolve of its attempts at a task of `hard`. Absent, it is `HARD_SHARE`. */
  hard?: number;
}

export const HARD_SHARE = 0.25;

export const DEFAULT_SETTINGS: SplitSettings = { lite: 30, fast: 100, seed: 0, holdout: null };
