import { z } from 'zod';
import { LANGUAGE_NAMES } from './language-name.js';

export const FORMAT = 1;

export const MANIFEST = 'dataset.json';
export const REPOSITORIES = 'repos';
export const TASKS = 'tasks';
export const SPLITS = 'splits';
export const REVISIONS = 'revisions';
export const CURATION = 'curation.yaml';

export const REPOSITORY_FILES = {
  record: 'repository.json',
  source: 'source.tar.gz',
  environment: 'environment.json',
  lock: 'requirements.lock',
  generated: 'generated',
  baseline: 'baseline.json',
  candidates: 'candidates.jsonl',
  blame: 'blame.jsonl',
  extraction: 'extraction.json',
} as const;

export const TASK_FILES = {
  record: 'task.json',
  goldPatch: 'gold.patch',
  testsPatch: 'tests.patch',
  samplePatch: 'sample.patch',
  facts: 'facts.json',
  freshInputs: 'fresh-inputs.json',
  specs: 'specs',
  generated: 'generated.json',
  logs: 'logs',
} as const;

/** What a variant's folder holds besides. */
export const VARIANT_FILES = {
  project: 'variant/project.json',
  archive: 'variant/files.tar.gz',
  recallPatch: 'variant/recall.patch',
  controlPatch: 'variant/control.patch',
} as const;

/** `dataset.json`. */
export const manifestSchema = z.looseObject({ format: z.literal(FORMAT) });

/** `repository.json`. */
export const repositorySchema = z.looseObject({
  format: z.literal(FORMAT),
  name: z.string(),
  url: z.string(),
  commit: z.string(),
  /** The commit's day in UTC. Absent outside git, and in older records. */
  day: z.iso.date().optional(),
  /** The same to the second, which orders the commits of one day. */
  time: z.iso.datetime().optional(),
  license: z.string().nullable(),
  subdir: z.string().nullable(),
  /** Absent for Python. */
  language: z.enum(LANGUAGE_NAMES).optional(),
  /** Of one repository's stored commits, the one with the highest was extracted last. */
  sequence: z.int(),
});

export type StoredRepository = z.infer<typeof repositorySchema> & { dir: string };

/** What tells apart the projects of one repository. */
export type ProjectPlace = Pick<StoredRepository, 'subdir' | 'language'>;

export function isSamePlace(a: ProjectPlace, b: ProjectPlace): boolean {
  return a.subdir === b.subdir && a.language === b.language;
}
