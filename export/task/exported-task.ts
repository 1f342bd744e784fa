import { readFile } from 'node:fs/promises';
import { fingerprint } from '../../base/fingerprint.js';
import { packagePath } from '../../base/locations.js';
import { damaged } from '../../dataset/files/stored-file.js';
import type { TaskTrees } from '../../dataset/files/task-trees.js';
import type { SpecLevel } from '../../dataset/schema/fact.js';
import { TASK_FILES, TASKS } from '../../dataset/schema/layout.js';
import type { TaskFiles } from '../../dataset/schema/task.js';
import { derivedLimits } from '../../execution/time-limits.js';
import { languageOf } from '../../extractors/registry.js';
import { treeId } from '../../tree/git-ids.js';
import type { Tree } from '../../tree/tree.js';
import { installSourceOf } from './install-source.js';
import { plainJson } from './json.js';
import { licenseFiles } from './licenses.js';
import type { PackedTask } from './workspaces.js';

/** For copying the workspace, on top of the tests' own limit. */
const COPY_SECONDS = 120;

/** A task with all that any format needs of it. */
export interface ExportedTask extends TaskFiles {
  statement: string;
  trees: TaskTrees;
  /** What `/testbed` holds: the workspace and the generated files. */
  testbed: Tree;
  /** Named by a hash of its context, so that an image of this name is never out of date. */
  image: string;
  context: Tree;
  /** The hidden tests and how to run them, as one line of JSON for the image's grader. */
  gradingSpec: string;
  /** Takes the path of the grading spec. */
  gradeCommand: string;
  /** Shell commands that write the grading spec to a file in a container, and that then grade it. */
  script: { writeSpec: string; grade: string };
  /** How long a harness should let the grader run. */
  seconds: number;
  /** The file of an agent's container that tells the grader what the project's set-up wrote. */
  setupRecord: string | undefined;
  /** The names of the workspace's folders that hold installed packages. */
  packageFolders?: readonly string[];
  /** The variables that the tests need, whose values are not exported. */
  passEnv: readonly string[];
  licenses: Tree;
}

interface TaskOptions {
  spec: SpecLevel;
  baseImage?: string;
  registry?: string;
  platform?: string;
  imageExtension: string | undefined;
}

export async function prepareTask(packed: PackedTask, options: TaskOptions): Promise<ExportedTask> {
  const { repository, files, trees, testbed, archives } = packed;
  const { spec, baseImage, registry, platform, imageExtension } = options;
  const { task } = files;
  const { environment, baseline } = repository;
  const statement = files.specs[spec];
  if (statement === undefined)
    throw damaged(`${TASKS}/${task.id}`, `${TASK_FILES.specs}/${spec}.md is missing`);

  const extension = imageExtension ? await readFile(packagePath('docker', imageExtension), 'utf8') : '';
  const limits = derivedLimits(baseline, environment.settings.overrides.timeout);
  const exporter = await languageOf(environment).loadExporter();
  const { context, note, setupSeconds, setupRecord, ...image } = await exporter.describeImage({
    ...{ task, trees, repository, testbed, archives, limits, baseImage, platform, extension },
    // Few installs read it, and at level 2 it is slow to work out.
    get installSource(): Tree {
      return installSourceOf(packed);
    },
  });
  // By the files, not the archives: how those divide them depends on what else is exported.
  const named = new Map([...context].filter(([path]) => !archives.has(path)));
  const tag = fingerprint(treeId(named), treeId(testbed)).slice(0, 24);
  const gradingSpec = plainJson(image.gradingSpec);
  return {
    ...files,
    statement: statement + note,
    trees,
    testbed,
    image: `${registry ? `${registry}/` : ''}featcarve-task:${tag}`,
    context,
    gradingSpec,
    gradeCommand: image.gradeCommand,
    script: {
      writeSpec: `exam=$(mktemp)\ncat >"$exam" <<'EXAM'\n${gradingSpec}\nEXAM`,
      grade: `${image.gradeCommand} "$exam"`,
    },
    seconds: Math.ceil(limits.runSeconds) + COPY_SECONDS + setupSeconds,
    setupRecord,
    packageFolders: image.packageFolders,
    passEnv: environment.settings.overrides.pass_env ?? [],
    licenses: licenseFiles(repository),
  };
}
