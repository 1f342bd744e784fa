import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { featurebench, harbor, type Judge, runTool, swebench } from '../exports/judges.js';
import { findSolutions } from '../exports/layers.js';
import { featcarve } from '../harness/featcarve.js';
import { type Row, table } from '../harness/markdown.js';
import type { Bench, Findings } from '../harness/step.js';
import { readRepositories, type StoredTask } from '../harness/stored.js';

const JUDGES: Record<string, Judge> = { featurebench, harbor, swebench };
const REPOSITORIES = 2;
const TASKS_EACH = 3;
const LEAST_SHARE = 0.8;

const LOAD_PARQUET = `
import datasets, json, os
data = datasets.load_dataset(os.getcwd(), split="full")
types = {field.name: str(field.type) for field in data.features.arrow_schema}
print(json.dumps({"types": types, "rows": data.select_columns(["instance_id", "fail_to_pass"]).to_list()}))
`;

const LIST = 'list<item: string>';
/** Every other column is a string. */
const COLUMN_TYPES: Record<string, string> = {
  level: 'int32',
  lines: 'int32',
  files: 'int32',
  strength: 'double',
  fail_to_pass: LIST,
  pass_to_pass: LIST,
  flags: LIST,
  overlaps: LIST,
};

const exportSchema = z.object({
  dir: z.string(),
  tasks: z.array(z.object({ id: z.string(), image: z.string() })),
});
const loadedSchema = z.object({ types: z.record(z.string(), z.string()), rows: z.array(z.unknown()) });

function draw<T>(items: readonly T[], nameOf: (item: T) => string, count: number, seed: number): T[] {
  const lot = (item: T): string =>
    createHash('sha256')
      .update(`${seed} ${nameOf(item)}`)
      .digest('hex');
  return items.toSorted((a, b) => (lot(a) < lot(b) ? -1 : 1)).slice(0, count);
}

async function exportTasks(
  format: string,
  tasks: readonly StoredTask[],
  { dataset, scratch, signal }: Bench,
): Promise<z.infer<typeof exportSchema>> {
  const out = join(scratch, `${format}-${tasks.length}`);
  const flags = [
    '--dataset',
    dataset,
    '--format',
    format,
    '--out',
    out,
    '--task-id',
    ...tasks.map(({ id }) => id),
  ];
  return exportSchema.parse(await featcarve(['export', ...flags], signal));
}

async function loadsInDatasets(dir: string, tasks: readonly StoredTask[], bench: Bench): Promise<boolean> {
  const output = await runTool(dir, bench.signal, ['python', '-c', LOAD_PARQUET]);
  const { types, rows } = loadedSchema.parse(JSON.parse(output));
  const columns = [...Object.keys(types), ...Object.keys(COLUMN_TYPES)];
  const isLoaded = ({ id, fail_to_pass }: StoredTask): boolean =>
    rows.some((row) => isDeepStrictEqual(row, { instance_id: id, fail_to_pass }));
  return columns.every((name) => types[name] === (COLUMN_TYPES[name] ?? 'string')) && tasks.every(isLoaded);
}

/** Lets FeatureBench, Harbor, SWE-bench and Hugging Face `datasets` judge the exports. */
export async function judgeExports(bench: Bench): Promise<Findings> {
  const { seed, signal } = bench;
  const stored = await readRepositories(bench.dataset, bench.repos);
  const all = stored.flatMap(({ tasks }) => tasks);
  const large = stored.filter(({ tasks }) => tasks.length >= TASKS_EACH);
  const drawn = draw(large, ({ name }) => name, REPOSITORIES, seed).flatMap(({ tasks }) =>
    draw(tasks, ({ id }) => id, TASKS_EACH, seed),
  );
  if (drawn.length === 0) throw new Error(`No repository has ${TASKS_EACH} level-1 tasks.`);

  const shares: Row[] = [];
  const verdicts: Row[] = [];
  const leaks: Row[] = [];
  let sound = true;
  let loads = false;
  for (const format of [...Object.keys(JUDGES), 'parquet']) {
    const whole = await exportTasks(format, all, bench);
    shares.push([format, whole.tasks.length, all.length]);
    sound &&= whole.tasks.length >= LEAST_SHARE * all.length;

    const judge = JUDGES[format];
    if (!judge) {
      loads = await loadsInDatasets(whole.dir, drawn, bench);
      continue;
    }
    const { dir, tasks } = drawn.length === all.length ? whole : await exportTasks(format, drawn, bench);
    await runTool(dir, signal, ['sh', 'build-images.sh', '--network', 'host']);
    const images = drawn.map((task) => ({
      ...task,
      image: tasks.find(({ id }) => id === task.id)?.image ?? '',
    }));
    const held = await findSolutions(images, signal);
    const own = drawn.filter(({ id }, index) => held[index]?.includes(id)).length;
    leaks.push([format, own, held.flat().length - own]);
    sound &&= own === 0;
    const ids = drawn.map(({ id }) => id);
    const reference = await judge({ dir, ids, change: 'reference', signal });
    const nothing = await judge({ dir, ids, change: 'nothing', signal });
    verdicts.push(...ids.map((id, index) => [format, id, `${reference[index]}`, `${nothing[index]}`]));
    sound &&=
      reference.every((score) => score === 'resolved') && nothing.every((score) => score === 'unresolved');
  }
  return {
    sound: sound && loads,
    markdown: [
      table(['Format', 'Exported', 'Level-1 tasks'], shares),
      `The tools' own verdicts on ${drawn.length} tasks, drawn with \`--seed ${seed}\`.`,
      table(['Format', 'Task', 'Reference', 'Do-nothing change'], verdicts),
      "Solutions found in the images' layers. Those of a repository's other tasks belong there, and show that the search works.",
      table(['Format', "The image's own", "Another task's"], leaks),
      `Hugging Face \`datasets\` ${loads ? 'loads' : 'does not load'} the Parquet with the right column types and test lists.`,
    ],
  };
}
