// The grader of an exported image has these rules bundled in, so they use no parser.

import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { parentFolders } from '../../../tree/disk.js';
import type { Tree, TreeFile } from '../../../tree/tree.js';
import type { Submission } from '../../seam/grading.js';
import { screen } from '../../shared/grading/screen.js';
import { findSetUpFiles, type RunnerSettings, SETTINGS_FILE, stemOf } from './set-up-files.js';

type ScreenedSubmission = Pick<Submission, 'before' | 'solved' | 'edits'> & {
  task: { protected: readonly string[] };
};

const LOADED_UNASKED = [
  SETTINGS_FILE,
  /(^|\/)(node_modules|__mocks__|__snapshots__)(\/|$)|\.(snap|snapshot)$/,
  // Compilers and bundlers read these, and so decide what a test's text means.
  /(^|\/)([jt]sconfig[^/]*\.json|\.(babel|swc|postcss)rc(\.\w+)?|\.pnp\.[^/]+|\.npmrc|\.env\.test[^/]*)$/,
  /(^|\/)(babel|postcss|rollup|webpack|tsup|tsdown|esbuild)\.config\.[^/]+$/,
];

/** With `name`, a package could take the place of an assertion library. */
const MANIFEST_KEYS = ['name', 'jest', 'mocha', 'vitest', 'babel', 'postcss', 'ts-node', 'nyc', 'esm'];

const MODULE = /\.([cm]?[jt]s|[jt]sx|json|node)$/;

export async function findSteering(
  submission: ScreenedSubmission,
  settings: RunnerSettings,
): Promise<string[]> {
  const { before, edits } = submission;
  const tests = describeTests(submission.task.protected, submission.solved);
  const setUp = findSetUpFiles(before, submission.task.protected, settings);
  const isOutput = settings.build.length > 0 ? outputTest(submission.solved) : () => false;
  const isManifest = (path: string): boolean => posix.basename(path).toLowerCase() === 'package.json';

  const others = await screen(submission, {
    loadedUnasked: LOADED_UNASKED,
    sharedSettings: [],
    readSection: () => undefined,
    async steers(path, file, isNew) {
      if (isNew && isOutput(path)) return true;
      // A link may lead to a folder of modules.
      if (!MODULE.test(path) && file?.mode !== 'symlink') return false;
      if (setUp.has(stemOf(path))) return true;
      return (
        isNew &&
        (tests.stems.has(stemOf(path)) || parentFolders(path).some((each) => tests.ownFolders.has(each)))
      );
    },
  });
  // The reference solution may have to add to a manifest's `exports`. That frees no other part of it.
  const manifests = [...edits].filter(([path, file]) => {
    if (!isManifest(path)) return false;
    const sectionOf = (each: TreeFile | null | undefined): unknown =>
      runnerSection(each, before.get(path), settings);
    return !isDeepStrictEqual(sectionOf(before.get(path)), sectionOf(file));
  });
  return [...new Set([...others, ...manifests.map(([path]) => path)])];
}

/** Knows what an agent's own build has left. Grading builds anew, and a compiled test must be the project's. */
function outputTest(tree: Tree): (path: string) => boolean {
  const ignored = new Set(
    [...tree]
      .filter(([path]) => posix.basename(path) === '.gitignore')
      .flatMap(([, { bytes }]) => `${bytes}`.toLowerCase().split('\n'))
      .map((line) => posix.basename(line.trim().replace(/\/\*+$/, ''))),
  );
  const folders = new Set([...tree.keys()].flatMap((path) => parentFolders(path.toLowerCase())));
  const isOutputFolder = (folder: string): boolean =>
    ignored.has(posix.basename(folder)) &&
    !folders.has(folder) &&
    tree.has(posix.join(folder, '../package.json'));
  return (path) => path.endsWith('.tsbuildinfo') || parentFolders(path).some(isOutputFolder);
}

/** The parts of a `package.json` that a run of the tests reads. */
function runnerSection(
  file: TreeFile | null | undefined,
  original: TreeFile | undefined,
  { runsScripts }: RunnerSettings,
): unknown {
  const fieldsOf = (each: typeof file): Record<string, Record<string, unknown> | undefined> =>
    Object(each ? JSON.parse(each.bytes.toString().replace(/^\uFEFF/, '')) : {});
  try {
    const fields = fieldsOf(file);
    const keys = [...MANIFEST_KEYS, ...(runsScripts ? ['scripts'] : [])];
    // A test may import its helpers by such a name. New ones are the solution's own.
    const aliases = Object.keys(fieldsOf(original).imports ?? {});
    return [keys.map((key) => fields[key]), aliases.map((alias) => fields.imports?.[alias])];
  } catch {
    return 'unreadable';
  }
}

interface TestLayout {
  /** A new module with one of these paths, less its ending, could be loaded in place of a protected one. */
  stems: Set<string>;
  /** Folders without source, where any new module is an added test or a helper of one. */
  ownFolders: Set<string>;
}

function describeTests(fixed: readonly string[], solved: Tree): TestLayout {
  const modulesIn = (paths: Iterable<string>): string[] =>
    [...paths].map((path) => path.toLowerCase()).filter((path) => MODULE.test(path));
  const tests = new Set(modulesIn(fixed));
  const source = modulesIn(solved.keys()).filter((path) => !tests.has(path) && !path.endsWith('.json'));
  const withSource = new Set(source.flatMap(parentFolders));
  return {
    stems: new Set([...tests].map(stemOf)),
    ownFolders: new Set([...tests].flatMap(parentFolders).filter((folder) => !withSource.has(folder))),
  };
}
