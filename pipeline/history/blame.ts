import { availableParallelism } from 'node:os';
import PQueue from 'p-queue';
import { groupBy } from '../../base/collections.js';
import type { BlameRecord } from '../../dataset/schema/repository.js';
import { type GitContext, git, gitBytes } from '../../tree/git.js';
import type { Source } from '../source/source.js';

/** Where projects list the commits that only reformatted code. */
const IGNORED_COMMITS = '.git-blame-ignore-revs';

/** Code that was only indented or moved is as old as it was. The user's settings must not change the result. */
const BLAME = ['blame', '--incremental', '-w', '-M', '-C', '--no-textconv', '--no-ignore-revs-file'];

const ENTRY =
  /^(?<commit>[0-9a-f]{40,64}) \d+ (?<first>\d+) (?<count>\d+)\n(?<headers>(?:[^\n]*\n)*?)filename /gm;

interface Entry {
  commit: string;
  file: string;
  lines: [first: number, last: number];
  /** Git gives a commit's headers only with its first entry in a file. */
  headers: string;
}

/** The commits that wrote the lines of some files. */
export async function blame(
  context: GitContext,
  source: Pick<Source, 'commit' | 'tree'>,
  files: readonly string[],
): Promise<BlameRecord[]> {
  const args = [...BLAME, '--encoding=UTF-8', ...(await ignoreFlags(context, source)), source.commit, '--'];
  const queue = new PQueue({ concurrency: availableParallelism() });
  const entries = await queue.addAll(
    files.map((file) => async () => entriesIn(file, `${await gitBytes(context, [...args, file])}`)),
  );
  return [...groupBy(entries.flat(), ({ commit }) => commit).values()].map(recordOf);
}

async function ignoreFlags(context: GitContext, { tree }: Pick<Source, 'tree'>): Promise<string[]> {
  const listed =
    new TextDecoder().decode(tree.get(IGNORED_COMMITS)?.bytes).match(/^[0-9a-f]{40,64}\b/gm) ?? [];
  if (listed.length === 0) return [];
  // After a rebase the list names commits that are gone, and blame would refuse them.
  const known = await git(context, ['rev-list', '--no-walk', '--ignore-missing', ...listed, '--']);
  return known.split('\n').flatMap((commit) => (commit ? `--ignore-rev=${commit}` : []));
}

function entriesIn(file: string, output: string): Entry[] {
  return [...output.matchAll(ENTRY)].map(({ groups: { commit = '', first, count, headers = '' } = {} }) => ({
    commit,
    file,
    lines: [Number(first), Number(first) + Number(count) - 1],
    headers,
  }));
}

function recordOf(entries: [Entry, ...Entry[]]): BlameRecord {
  const [{ commit, headers }] = entries;
  const header = (name: string): string => new RegExp(`^${name} (.*)`, 'm').exec(headers)?.[1] ?? '';
  const byFile = [...groupBy(entries, ({ file }) => file)];
  return {
    format: 1,
    commit,
    day: new Date(1000 * Number(header('author-time'))).toISOString().slice(0, 10),
    subject: header('summary'),
    lines: Object.fromEntries(byFile.map(([file, inFile]) => [file, inFile.map(({ lines }) => lines)])),
  };
}
