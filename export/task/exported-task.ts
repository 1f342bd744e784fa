import { readFile } from 'node:fs/promises';
import { packagePath } from '../../base/locations.js';
import { damaged } from '../../dataset/files/stored-file.js';
import { type TaskTrees, taskTrees } from '../../dataset/files/task-trees.js';
import type { SpecLevel } from '../../dataset/schema/fact.js';
import { TASK_FILES, TASKS } from '../../dataset/schema/layout.js';
import type { RepositoryFiles } from '../../dataset/schema/repository.js';
import type { TaskFiles } from '../../dataset/schema/task.js';
import { derivedLimits } from '../../execution/time-limits.js';
import { languageOf } from '../../extractors/registry.js';
import { hashTree, type Tree } from '../../tree/tree.js';
import { plainJson } from './json.js';
import { licenseFiles } from './licenses.js';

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
  licenses: Tree;
}

interface TaskOptions {
  spec: SpecLevel;
  baseImage: string | undefined;
  imageExtension: string | undefined;
}

export async function prepareTask(
  repository: RepositoryFiles,
  files: TaskFiles,
  { spec, baseImage, imageExtension }: TaskOptions,
): Promise<ExportedTask> {
  const { task } = files;
  const { environment, baseline } = repository;
  const statement = files.specs[spec];
  if (statement === undefined)
    throw damaged(`${TASKS}/${task.id}`, `${TASK_FILES.specs}/${spec}.md is missing`);

  const trees = await taskTrees(repository, files);
  const generated = [...environment.generated].filter(
    ([path]) => task.level === 1 && !trees.solved.has(path),
  );
  const testbed = new Map([...generated, ...trees.workspace]);
  const extension = imageExtension ? await readFile(packagePath('docker', imageExtension), 'utf8') : '';
  const limits = derivedLimits(baseline, environment.settings.overrides.timeout);
  const exporter = await languageOf(environment).loadExporter();
  const request = { task, trees, repository, testbed, limits, baseImage, extension };
  const { context, note, setupSeconds, ...image } = await exporter.describeImage(request);
  const gradingSpec = plainJson(image.gradingSpec);
  return {
    ...files,
    statement: statement + note,
    trees,
    testbed,
    image: `featcarve-task:${hashTree(context).slice(0, 24)}`,
    context,
    gradingSpec,
    gradeCommand: image.gradeCommand,
    script: {
      writeSpec: `exam=$(mktemp)\ncat >"$exam" <<'EXAM'\n${gradingSpec}\nEXAM`,
      grade: `${image.gradeCommand} "$exam"`,
    },
    seconds: Math.ceil(limits.runSeconds) + COPY_SECONDS + setupSeconds,
    licenses: licenseFiles(repository),
  };
}
