/** What every step is given. Paths are absolute. */
export interface Bench {
  config: string;
  dataset: string;
  /** Names of the dataset's repositories to measure; all of them when empty. */
  repos: readonly string[];
  jobs: number;
  maxTasks?: number;
  repeats: number;
  samples: number;
  seed: number;
  /** A file that keeps the results of `confirm` from one run to the next. */
  resume: string | undefined;
  /** An empty folder that is removed afterwards. */
  scratch: string;
  signal: AbortSignal;
}

export interface Findings {
  /** Paragraphs and tables. */
  markdown: string[];
  /** False when a check failed. A figure that is merely poor does not count. */
  sound: boolean;
}

export type Step = (bench: Bench) => Promise<Findings>;
