import { rescue, UsageError } from '../../base/errors.js';
import { checkout } from '../../dataset/checkout.js';
import type { Dataset, TaskFilter } from '../../dataset/read/dataset.js';
import type { SpecLevel } from '../../dataset/schema/fact.js';
import { withoutInterface } from '../../dataset/schema/statement.js';
import type { Task } from '../../dataset/schema/task.js';
import { makeScratch, removeFolder } from '../../runtime/local/folders.js';
import { packTree } from '../../tree/archive.js';
import { readTree } from '../../tree/disk.js';
import { Refusal } from './refusal.js';
import type { Listing, Showing } from './requests.js';

/** What is told of a task. The rest of `task.json` names its tests, and quotes its solution. */
export interface TaskEntry extends Pick<Task, 'title' | 'level' | 'language' | 'flags'> {
  instance_id: string;
  repo: string;
  stratum: string | null;
  tests: { fail_to_pass: number; pass_to_pass: number };
}

export interface Statement {
  spec: SpecLevel;
  interface: boolean;
  statement: string;
}

function entryOf(task: Task): TaskEntry {
  const { id, title, level, language, flags, repo, difficulty, fail_to_pass, pass_to_pass } = task;
  return {
    ...{ instance_id: id, title, level, language, repo: repo.name },
    ...{ stratum: difficulty?.stratum ?? null, flags },
    tests: { fail_to_pass: fail_to_pass.length, pass_to_pass: pass_to_pass.length },
  };
}

/** The tasks that were selected when the server started, and what an agent may see of them. */
export class Catalog {
  private constructor(
    readonly dataset: Dataset,
    private readonly entries: ReadonlyMap<string, TaskEntry>,
    private readonly spec: SpecLevel,
  ) {}

  static async open(dataset: Dataset, options: TaskFilter & { spec?: SpecLevel }): Promise<Catalog> {
    const entries = new Map<string, TaskEntry>();
    for await (const task of dataset.eachTask(options)) entries.set(task.id, entryOf(task));
    if (entries.size === 0) throw new UsageError('No task is selected. Check the dataset and the filters.');
    return new Catalog(dataset, entries, options.spec ?? 'full');
  }

  get size(): number {
    return this.entries.size;
  }

  async list({ split, level }: Listing): Promise<TaskEntry[]> {
    const refuse = rescue(UsageError, ({ message }) => Promise.reject(new Refusal('bad-request', message)));
    const ids = split
      ? (await this.dataset.summaries({ split }).catch(refuse)).map(({ id }) => id)
      : [...this.entries.keys()];
    return ids.flatMap((id) => this.entries.get(id) ?? []).filter((task) => !level || task.level === level);
  }

  entry(id: string): TaskEntry {
    const entry = this.entries.get(id);
    if (entry) return entry;
    throw new Refusal(
      'no-task',
      `There is no task ${JSON.stringify(id.slice(0, 200))}. GET /tasks lists them.`,
    );
  }

  /** Read afresh, so that a quarantine holds from the next call on. */
  task(id: string): Promise<Task> {
    return this.dataset.task(this.entry(id).instance_id);
  }

  shown(showing: Showing): Required<Showing> {
    return { spec: showing.spec ?? this.spec, interface: showing.interface ?? true };
  }

  async statement(id: string, showing: Showing): Promise<Statement> {
    const shown = this.shown(showing);
    const text = (await this.dataset.taskFiles(await this.task(id))).specs[shown.spec];
    if (text === undefined) throw new Refusal('failed', `The ${shown.spec} statement of ${id} is missing.`);
    return { ...shown, statement: shown.interface ? text : withoutInterface(text) };
  }

  /** What `checkout` writes, as a tar archive. */
  async workspace(id: string, showing: Showing): Promise<Buffer> {
    const dir = await makeScratch();
    try {
      await checkout(this.dataset, this.entry(id).instance_id, dir, this.shown(showing));
      return await packTree(await readTree(dir));
    } finally {
      await removeFolder(dir);
    }
  }
}
