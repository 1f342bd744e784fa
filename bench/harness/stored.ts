// The dataset's files, read afresh from their documented format: a check that used the product's own
// reader would share its mistakes.
import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import { z } from 'zod';

const strings = z.array(z.string());

const taskSchema = z.object({
  id: z.string(),
  digest: z.string(),
  title: z.string(),
  level: z.int(),
  language: z.string().default('python'),
  repo: z.object({ name: z.string(), url: z.string(), commit: z.string(), dir: z.string() }),
  import_roots: strings,
  fail_to_pass: strings,
  pass_to_pass: strings,
  hidden_pass_to_pass: strings,
  parts: strings,
  variant: z.object({ of: z.string() }).nullish(),
  flags: strings,
  gates: z.record(z.string(), z.object({ status: z.string() })),
  spec_coverage: z.record(z.string(), z.number()),
  size: z.object({ lines: z.int(), files: z.int() }),
  removed: z.array(
    z.object({ file: z.string(), name: z.string(), reason: z.string(), lines: z.array(z.array(z.int())) }),
  ),
});

const environmentSchema = z.object({
  python: z.string(),
  project: z.object({ name: z.string(), version: z.string(), metadata: z.record(z.string(), z.string()) }),
  import_roots: strings,
  variables: z.record(z.string(), z.string()).default({}),
  pytest: z.object({ cwd: z.string(), paths: strings, args: strings }),
  overrides: z.looseObject({
    env: z.record(z.string(), z.string()).optional(),
    pytest_args: strings.optional(),
  }),
});

const nodeEnvironmentSchema = z.object({
  node: z.string(),
  installer: z.object({
    name: z.enum(['npm', 'pnpm', 'yarn']),
    version: z.string().optional(),
    folder: z.string(),
    args: strings.optional(),
  }),
  suite: z.object({
    runner: z.enum(['vitest', 'jest', 'mocha', 'node']),
    cwd: z.string(),
    args: strings,
    paths: strings,
    config_file: z.string().optional(),
    node_args: strings,
  }),
  build: strings,
  variables: z.record(z.string(), z.string()).optional(),
  overrides: z.looseObject({}),
});

export type NodeRepository = StoredRepository<z.infer<typeof nodeEnvironmentSchema>>;

export type StoredTask = z.infer<typeof taskSchema> & { folder: string };

export interface StoredRepository<Environment = z.infer<typeof environmentSchema>> {
  name: string;
  url: string;
  /** Its commit; a folder outside git has none to ask for. */
  ref: string | undefined;
  folder: string;
  environment: Environment;
  /** Level 1 only, sorted by id. */
  tasks: StoredTask[];
  /** Level 2. */
  fromScratch: StoredTask[];
}

async function readJson<T>(schema: z.ZodType<T>, path: string): Promise<T> {
  return schema.parse(JSON.parse(await readFile(path, 'utf8')));
}

async function readTasks(dataset: string): Promise<StoredTask[]> {
  const tasks: StoredTask[] = [];
  const ids = existsSync(join(dataset, 'tasks')) ? await readdir(join(dataset, 'tasks')) : [];
  for (const id of ids.filter((name) => !name.startsWith('.')).sort()) {
    const folder = join(dataset, 'tasks', id);
    tasks.push({ ...(await readJson(taskSchema, join(folder, 'task.json'))), folder });
  }
  return tasks;
}

/** The repositories that have Python tasks: those that are named, or all of them. Variants are left out. */
export function readRepositories(dataset: string, names: readonly string[]): Promise<StoredRepository[]> {
  return readLanguage(dataset, names, 'python', environmentSchema);
}

/** The same for TypeScript and JavaScript. */
export function readNodeRepositories(dataset: string, names: readonly string[]): Promise<NodeRepository[]> {
  return readLanguage(dataset, names, 'typescript', nodeEnvironmentSchema);
}

async function readLanguage<Environment>(
  dataset: string,
  names: readonly string[],
  language: string,
  schema: z.ZodType<Environment>,
): Promise<StoredRepository<Environment>[]> {
  const byDir = new Map<string, StoredRepository<Environment>>();
  for (const task of await readTasks(dataset)) {
    if (task.variant || task.language !== language) continue;
    const { name, url, commit, dir } = task.repo;
    const folder = join(dataset, 'repos', dir);
    const repository = byDir.get(dir) ?? {
      name,
      url,
      ref: isAbsolute(url) && !existsSync(join(url, '.git')) ? undefined : commit,
      folder,
      environment: await readJson(schema, join(folder, 'environment.json')),
      tasks: [],
      fromScratch: [],
    };
    (task.level === 1 ? repository.tasks : repository.fromScratch).push(task);
    byDir.set(dir, repository);
  }
  const all = [...byDir.values()];
  if (all.length === 0) throw new Error(`${dataset} has no ${language} tasks. Run the yield step first.`);
  if (names.length === 0) return all;
  return names.flatMap((wanted) => {
    const found = all.filter(({ name }) => name === wanted || name.endsWith(`/${wanted}`));
    if (found.length > 0) return found;
    throw new Error(`${wanted} is not among ${all.map(({ name }) => name).join(', ')}.`);
  });
}

/** `3.12` of `3.12.7`. */
export function pythonMinor({ environment }: StoredRepository): string {
  return environment.python.split('.').slice(0, 2).join('.');
}
