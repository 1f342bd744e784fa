import { sha256 } from '../../base/fingerprint.js';
import { type LanguageName, storedName } from './language-name.js';
import type { Task, TaskFiles } from './task.js';

export interface RepositoryIdentity {
  /** `owner/name`. */
  name: string;
  commit: string;
  subdir?: string | null;
}

export interface FeatureIdentity extends RepositoryIdentity {
  feature: string;
  removed: readonly { file: string; name: string }[];
  level: Task['level'];
}

/** What a digest covers. `TaskFiles` fits it. */
export interface DigestedFiles extends Pick<TaskFiles, 'goldPatch' | 'testsPatch' | 'specs' | 'variant'> {
  task: Pick<Task, 'fail_to_pass' | 'pass_to_pass'>;
}

const MAX_PART_LENGTH = 48;
const VARIANT_OWNER = 'variant';

/** Letters that Unicode does not split into a plain letter and an accent. */
const SPELLINGS: Readonly<Record<string, string>> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ı: 'i',
};

/** The repository's folder under `repos/`. Each of its languages has one. */
export function repositoryDir({ name, commit, subdir }: RepositoryIdentity, language?: LanguageName): string {
  const base = `${repositorySlug(name)}.${commit.slice(0, 8)}`;
  const folder = normaliseSubdir(subdir);
  // The hash tells apart folders whose slugs are alike.
  const place = folder ? [slug(folder, 'subdir'), hash(folder).slice(0, 8)] : [];
  return [base, ...place, storedName(language) ?? []].flat().join('.');
}

export function taskIdentity(identity: FeatureIdentity): Pick<Task, 'id' | 'feature_key'> {
  const { name, commit, subdir, feature, removed, level } = identity;
  const names = [...new Set(removed.map(({ file, name }) => `${file}::${name}`))].sort();
  const fingerprint = hash([normaliseSubdir(subdir), names]).slice(0, 8);
  const repository = repositorySlug(name);
  const rest = `${slug(feature, 'feature')}.${fingerprint}.lv${level}`;
  return { id: `${repository}.${commit.slice(0, 8)}.${rest}`, feature_key: `${repository}.${rest}` };
}

/** Has the same five parts as any task's, and names neither the repository nor its commit. */
export function variantIdentity(
  original: Pick<Task, 'feature_key' | 'repo' | 'level'>,
  { project, feature, seed }: { project: string; feature: string; seed: number },
): Pick<Task, 'id' | 'feature_key'> {
  const repository = repositorySlug(`${VARIANT_OWNER}/${project}`);
  const rest = `${slug(feature, 'feature')}.${hash([original.feature_key, seed]).slice(0, 8)}.lv${original.level}`;
  return {
    id: `${repository}.${variantCommit(original.repo)}.${rest}`,
    feature_key: `${repository}.${rest}`,
  };
}

/** Only its record can tell for sure, since a repository's owner may have that name too. */
export function mayBeVariant(id: string): boolean {
  return id.startsWith(`${VARIANT_OWNER}__`);
}

/** What stands for the commit in the id of a variant. */
export function variantCommit({ name, commit }: RepositoryIdentity): string {
  return hash([repositorySlug(name), commit]).slice(0, 8);
}

/** An id or a feature key, less the commit and the fingerprint. It stays the same when a feature gains a helper. */
export function featureName(idOrKey: string): string {
  const parts = idOrKey.split('.');
  return [parts[0], parts.at(-3), parts.at(-1)].join('.');
}

/** Changes when anything changes that an agent is shown or graded by. */
export function taskDigest({ task, goldPatch, testsPatch, specs, variant }: DigestedFiles): string {
  return hash([
    goldPatch.toString('base64'),
    testsPatch.toString('base64'),
    task.fail_to_pass.toSorted(),
    task.pass_to_pass.toSorted(),
    Object.entries(specs).sort(([a], [b]) => (a < b ? -1 : 1)),
    // The commit does not pin a variant's workspace.
    ...(variant ? [variant.project.files, variant.project.removed] : []),
  ]);
}

/** `./lib/`, `lib/` and `lib` are one folder. The root is the empty string. */
export function normaliseSubdir(subdir: RepositoryIdentity['subdir']): string {
  const parts = (subdir ?? '').split('/');
  return parts.filter((part) => part !== '' && part !== '.').join('/');
}

/** How the ids of a repository's tasks start, and the names of its folders. */
export function repositorySlug(name: string): string {
  const [owner = '', ...rest] = name.split('/');
  return `${slug(owner, 'owner')}__${slug(rest.join('/'), 'repository')}`;
}

/** Holds no dot, so that an id always splits into the same five parts. */
function slug(text: string, fallback: string): string {
  const plain = [...text.normalize('NFKD').replace(/\p{M}/gu, '')].map(
    (letter) => SPELLINGS[letter] ?? letter,
  );
  const dashed = plain.join('').replace(/[^\w-]+/g, '-');
  return dashed.replace(/^-+/, '').slice(0, MAX_PART_LENGTH).replace(/-+$/, '') || fallback;
}

function hash(value: unknown): string {
  return sha256(JSON.stringify(value));
}
