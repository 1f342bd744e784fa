import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { parseYaml, type YamlFile } from '../../base/yaml-file.js';
import { readBytes } from '../files/stored-file.js';
import { CURATION, FORMAT } from '../schema/layout.js';
import { type Bases, readBases } from './bases.js';

const TEMPLATE = `# Decisions about this dataset. Edit them here or with "featcarve curate": comments are kept.
# To stop grading a flaky test in every task of a repository:
#
# quarantine:
#   owner/name:
#     - test: tests/test_clock.py::test_now
#       why: fails around midnight

format: ${FORMAT}
`;

const why = z.string({ error: 'must be text. Put quotes around it' }).nullish();

/** A misspelt key would silently undo a decision, so unknown ones are errors. */
function fields<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const keys = Object.keys(shape).join(', ');
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys' ? `is not a key here. Use ${keys}` : `must be a map of ${keys}`,
  });
}

/** Lets a bare string stand for a map with this one key. */
function bare(key: string): (value: unknown) => unknown {
  return (value) => (typeof value === 'string' ? { [key]: value } : value);
}

const verdict = z.preprocess(
  (word) => (typeof word === 'string' ? word.trim().toLowerCase().replace(/ed$/, '') : word),
  z.enum(['accept', 'reject'], { error: 'must be accept or reject' }),
);

const entrySchema = z.preprocess(bare('decision'), fields({ decision: verdict, why }));

const quarantinedSchema = z.preprocess(
  bare('test'),
  fields({ test: z.string({ error: "must be a test's id" }).trim().min(1, "must be a test's id"), why }),
);

const curationSchema = fields({
  format: z
    .literal(String(FORMAT), { error: `must be ${FORMAT}. A higher one needs a newer featcarve` })
    .optional(),
  tasks: z.record(z.string(), entrySchema, { error: 'must be a map from task ids to decisions' }).nullish(),
  quarantine: z
    .record(
      z.string(),
      z.preprocess((tests) => [tests ?? []].flat(), quarantinedSchema.array()),
      { error: 'must be a map from repository names to lists of tests' },
    )
    .nullish(),
}).nullable();

export type CurationEntry = z.infer<typeof entrySchema>;
export type QuarantinedTest = z.infer<typeof quarantinedSchema>;

/** What `curation.yaml` says. */
export interface Curation {
  /** By task id. */
  tasks: ReadonlyMap<string, CurationEntry>;
  /** By repository name. */
  quarantine: ReadonlyMap<string, readonly QuarantinedTest[]>;
  /** From `bases.json`. */
  bases: Bases;
}

/** A dataset without the file has an empty one. */
export async function readCuration(dir: string): Promise<Curation & { file: YamlFile }> {
  const path = join(dir, CURATION);
  const file = parseYaml(existsSync(path) ? await readBytes(path) : Buffer.from(TEMPLATE), path);
  const result = curationSchema.safeParse(file.value);
  if (!result.success) throw explain(file, result.error);
  const { tasks, quarantine } = result.data ?? {};
  return {
    file,
    tasks: new Map(Object.entries(tasks ?? {})),
    quarantine: new Map(Object.entries(quarantine ?? {})),
    bases: await readBases(dir),
  };
}

function explain(file: YamlFile, error: z.ZodError): Error {
  // A misspelt key also leaves the right one missing, and is the better thing to point at.
  const issue = error.issues.find(({ code }) => code === 'unrecognized_keys') ?? error.issues[0];
  if (!issue) return error;
  const place = issue.code === 'unrecognized_keys' ? [...issue.path, ...issue.keys.slice(0, 1)] : issue.path;
  const key = place.findLast((step) => typeof step === 'string');
  return file.error(place, `${key === undefined ? 'the file' : `"${key}"`} ${issue.message}.`);
}
