import type { Progress, Stage } from '../../execution/options.js';
import { count as countOf, duration } from './layout.js';
import { oneLine, printable } from './printable.js';

const REDRAW_MS = 500;
/** A log gets a line for each stage, and within a stage one this often. */
const LOG_EVERY_MS = 10_000;
/** After this long with no test ending, the line says so. */
const STILL_MS = 10_000;

const ACTIVITIES: Record<Stage, string> = {
  source: 'reading the source',
  environment: 'preparing the environment',
  trace: 'tracing the tests',
  graph: 'building the graph',
  select: 'selecting features',
  verify: 'verifying',
  grade: 'grading',
  scratch: 'verifying level 2',
  variants: 'making variants',
  store: 'storing',
  write: 'writing statements',
};

interface Activity {
  repo: string;
  stage: Stage;
  /** Which run of the test suite this is, from 1. */
  run: number;
  startedAt: number;
  /** `at` is when `done` was reached. */
  count?: { done: number; total: number; tests: number | undefined; at: number };
}

/** The part of a terminal's stream that progress needs. */
export interface Screen {
  isTTY?: boolean;
  columns?: number;
  write(text: string): unknown;
}

function describe({ repo, stage, run, startedAt, count }: Activity, now: number): string {
  const doing = `${repo}: ${run > 1 ? `running the tests again (run ${run})` : ACTIVITIES[stage]}`;
  const elapsed = now - startedAt >= 1000 ? ` (${duration((now - startedAt) / 1000)})` : '';
  if (!count) return doing + elapsed;
  const { done, total, tests, at } = count;
  if (stage === 'trace' && done < total && now - at >= STILL_MS)
    return `${doing} ${done}/${total}, no test has ended for ${duration((now - at) / 1000)}`;
  const leftMs = ((at - startedAt) / done) * (total - done) - (now - at);
  const left = done > 0 && leftMs >= 1000 ? `, about ${duration(Math.round(leftMs / 1000))} left` : '';
  return `${doing} ${done}/${total}${tests ? `, ${countOf(tests, 'test')} run` : ''}${left}`;
}

/** One line that redraws itself on a terminal; plain lines, and few of them, anywhere else. */
export class ProgressDisplay {
  private readonly activities = new Map<string, Activity>();
  private readonly live: boolean;
  private current: Activity | undefined;
  private loggedAt = 0;

  constructor(
    private readonly screen: Screen,
    private readonly clock: () => number = () => performance.now(),
  ) {
    this.live = screen.isTTY === true && process.env.TERM !== 'dumb';
  }

  readonly report = (progress: Progress): void => {
    if (progress.type === 'note') this.log(`${progress.repo}: ${progress.message}`);
    else if (progress.type === 'warning') this.log(`warning: ${progress.repo}: ${progress.message}`);
    else this.advance(progress);
    this.refresh();
  };

  refresh(): void {
    if (!this.current) return;
    const line = oneLine(describe(this.current, this.clock()));
    // A line that wraps could not be erased.
    if (this.live) this.screen.write(`\r${line.slice(0, (this.screen.columns || 80) - 1)}\x1b[K`);
    else if (this.clock() - this.loggedAt >= LOG_EVERY_MS) this.log(line);
  }

  /** Erases the line, until the next stage or count draws it again. */
  clear(): void {
    if (this.live && this.current) this.screen.write('\r\x1b[K');
    this.current = undefined;
  }

  private advance(progress: Extract<Progress, { stage: Stage }>): void {
    const { repo, stage } = progress;
    const now = this.clock();
    const known = this.activities.get(repo);
    const run = (progress.type === 'count' && progress.run) || 1;
    const activity =
      known?.stage === stage && known.run === run ? known : { repo, stage, run, startedAt: now };
    if (progress.type === 'count') {
      const { done, total, tests } = progress;
      activity.count = { done, total, tests, at: activity.count?.done === done ? activity.count.at : now };
    }
    this.activities.set(repo, activity);
    this.current = activity;
    if (stage !== known?.stage && !this.live) this.log(describe(activity, now));
  }

  private log(line: string): void {
    this.screen.write(`${this.live ? '\r\x1b[K' : ''}${printable(line)}\n`);
    this.loggedAt = this.clock();
  }
}

/** Shows progress on stderr for as long as the work lasts. */
export async function withProgress<T>(work: (display: ProgressDisplay) => Promise<T>): Promise<T> {
  const display = new ProgressDisplay(process.stderr);
  const timer = setInterval(() => display.refresh(), REDRAW_MS).unref();
  try {
    return await work(display);
  } finally {
    clearInterval(timer);
    display.clear();
  }
}
