import { unique } from '../../base/collections.js';
import type { BlameRecord } from '../../dataset/schema/repository.js';
import type { Written } from '../../dataset/schema/task.js';
import type { Definition } from '../../extractors/seam/codebase.js';
import type { Tree } from '../../tree/tree.js';

export type Commit = Pick<BlameRecord, 'commit' | 'day' | 'subject'>;
type Code = Pick<Definition, 'file' | 'lines'>;

/** Which commit wrote each line of the source. */
export class History {
  /** By file, then by line number. Blank lines have none, since blame gives them to any neighbour. */
  readonly #commits = new Map<string, (Commit | undefined)[]>();

  constructor(
    readonly records: readonly BlameRecord[],
    tree: Tree,
  ) {
    const texts = new Map<string, string[]>();
    for (const record of records) {
      for (const [file, ranges] of Object.entries(record.lines)) {
        const text = texts.get(file) ?? `${tree.get(file)?.bytes ?? ''}`.split('\n');
        const commits = this.#commits.get(file) ?? [];
        for (const [first, last] of ranges)
          for (let line = first; line <= Math.min(last, text.length); line++)
            if (text[line - 1]?.trim()) commits[line] = record;
        texts.set(file, text);
        this.#commits.set(file, commits);
      }
    }
  }

  /** One commit for each line that is not blank. None of the definitions may lie inside another. */
  commitsOf(definitions: readonly Code[]): Commit[] {
    return definitions.flatMap(({ file, lines }) =>
      lines.flatMap(
        ([first, last]) =>
          this.#commits
            .get(file)
            ?.slice(first, last + 1)
            .filter((commit) => commit !== undefined) ?? [],
      ),
    );
  }

  /** More than half of the lines were written on or after the `median`. */
  written(definitions: readonly Code[]): Written | null {
    const commits = this.commitsOf(definitions);
    const days = commits.map(({ day }) => day).sort();
    const [first, median, last] = [days[0], days[(days.length - 1) >> 1], days.at(-1)];
    return first && median && last ? { first, median, last, commits: unique(commits).length } : null;
  }
}
