import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import { packTree, unpackTree } from '../../tree/archive.js';
import { readTree } from '../../tree/disk.js';
import { findUnsafePath } from '../../tree/git-objects.js';
import { nestTree, type Tree, type TreeFile, textFile } from '../../tree/tree.js';
import { type EnvironmentRecord, storedSettingsSchema } from '../schema/environment.js';
import { normaliseSubdir } from '../schema/identity.js';
import {
  REPOSITORY_FILES as FILES,
  FORMAT,
  repositorySchema,
  type StoredRepository,
} from '../schema/layout.js';
import {
  baselineSchema,
  blameSchema,
  type CandidateRecord,
  candidateSchema,
  type RepositoryFiles,
} from '../schema/repository.js';
import type { Task } from '../schema/task.js';
import {
  damaged,
  jsonFile,
  jsonLinesFile,
  readBytes,
  readJson,
  readJsonLines,
  readText,
} from './stored-file.js';

const GZIP_SYSTEM_OFFSET = 9;
const GZIP_UNKNOWN_SYSTEM = 255;

/** What `repos/<dir>/` holds. */
export async function repositoryFolder(
  repo: Task['repo'],
  files: RepositoryFiles,
  sequence: number,
): Promise<Tree> {
  const { name, url, commit, license } = repo;
  const { settings, lock, generated } = files.environment;
  const subdir = normaliseSubdir(settings.overrides.subdir) || null;
  const record = { format: FORMAT, name, url, commit, day: files.day, license, subdir, sequence } as const;
  return new Map<string, TreeFile>([
    [FILES.record, jsonFile(repositorySchema, record)],
    [FILES.source, { bytes: await compress(files.source), mode: 'file' }],
    [FILES.lock, textFile(lock)],
    [FILES.baseline, jsonFile(baselineSchema, files.baseline)],
    [FILES.candidates, jsonLinesFile(candidateSchema, files.candidates)],
    ...(files.blame ? [[FILES.blame, jsonLinesFile(blameSchema, files.blame)] as const] : []),
    ...nestTree(FILES.generated, generated),
    // Last, so that a killed run cannot leave new overrides beside the lock file of the old ones.
    [FILES.environment, jsonFile(storedSettingsSchema, settings)],
  ]);
}

export async function readRepositoryRecord(folder: string): Promise<StoredRepository> {
  return { ...(await readJson(join(folder, FILES.record), repositorySchema)), dir: basename(folder) };
}

export function readCandidates(folder: string): Promise<CandidateRecord[]> {
  return readJsonLines(join(folder, FILES.candidates), candidateSchema);
}

export async function readRepositoryFiles(folder: string): Promise<RepositoryFiles> {
  const source = join(folder, FILES.source);
  const blame = join(folder, FILES.blame);
  return {
    source: safe(await readSource(source), source),
    environment: await readEnvironment(folder),
    baseline: await readJson(join(folder, FILES.baseline), baselineSchema),
    candidates: await readCandidates(folder),
    ...(existsSync(blame) && { blame: await readJsonLines(blame, blameSchema) }),
  };
}

export async function readEnvironment(folder: string): Promise<EnvironmentRecord> {
  const generated = join(folder, FILES.generated);
  return {
    settings: await readJson(join(folder, FILES.environment), storedSettingsSchema),
    lock: await readText(join(folder, FILES.lock)),
    generated: safe(await readTree(generated), generated),
  };
}

async function compress(source: Tree): Promise<Buffer> {
  const bytes = await promisify(gzip)(await packTree(source));
  // The header would name the operating system that wrote it.
  bytes[GZIP_SYSTEM_OFFSET] = GZIP_UNKNOWN_SYSTEM;
  return bytes;
}

async function readSource(path: string): Promise<Tree> {
  const bytes = await readBytes(path);
  try {
    return await unpackTree(await promisify(gunzip)(bytes));
  } catch (error) {
    throw damaged(path, (error as Error).message);
  }
}

/** A dataset may come from anyone, and its files must not reach a workspace's `.git`. */
function safe(tree: Tree, place: string): Tree {
  const unsafe = findUnsafePath(tree);
  if (unsafe !== undefined) throw damaged(place, `it holds the unsafe path ${JSON.stringify(unsafe)}`);
  return tree;
}
