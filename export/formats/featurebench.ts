import { diffTrees } from '../../tree/patch.js';
import { textFile } from '../../tree/tree.js';
import type { ExportedTask } from '../task/exported-task.js';
import { jsonLines } from '../task/json.js';
import { type ExportChoice, type ExportFormat, NETWORK_CAVEAT, refuseBytes } from './format.js';
import { originFields } from './origin.js';

/** FeatureBench restores and runs one file, so that file is the grading spec, and the test command is the grader. */
const SPEC_FILE = 'featcarve_exam.json';
/** In a folder of its own, because `fb eval` writes its results beside it. */
const GOLD = 'gold/output.jsonl';

const dataFile = ({ split }: ExportChoice): string => `data/${split}.jsonl`;

export const featurebench: ExportFormat<{ data: object; gold: object }> = {
  title: 'FeatureBench',
  caveats: () => [
    NETWORK_CAVEAT,
    'The images already lack the feature, so FeatureBench logs that its mask patch does not apply. That is expected.',
    `FeatureBench strips trailing spaces from a prediction, and its "-p gold" damages patches with CRLF or form feeds; ${GOLD} is exact.`,
    'The --white and --without flags of "fb infer" have no effect on what the agent can read.',
  ],
  imageExtension: 'featurebench.Dockerfile',
  dataFile,
  usage: ({ split }) => [`fb eval --dataset "$PWD" --split ${split} -p ${GOLD}`],
  refuse({ task, goldPatch }) {
    if (task.level === 2)
      return 'FeatureBench installs a level-2 solution with pip, and these are not packaged';
    if (task.repo.name === 'pydantic/pydantic') return "FeatureBench replaces this repository's test command";
    return refuseBytes(goldPatch);
  },
  row: async (exported) => ({ data: await dataRow(exported), gold: goldRow(exported) }),
  sharedFiles: (rows, choice) =>
    new Map([
      [dataFile(choice), jsonLines(rows.map(({ data }) => data))],
      [GOLD, jsonLines(rows.map(({ gold }) => gold))],
    ]),
};

function goldRow({ task, goldPatch }: ExportedTask): object {
  return { instance_id: task.id, model_name_or_path: 'gold', model_patch: `${goldPatch}` };
}

async function dataRow(exported: ExportedTask): Promise<object> {
  const { task, trees, gradingSpec, gradeCommand, image, statement, seconds } = exported;
  return {
    instance_id: task.id,
    repo: task.repo.name,
    base_commit: task.repo.commit,
    problem_statement: statement,
    // Both patches remove code, where those of SWE-bench add it.
    patch: `${await diffTrees(trees.solved, trees.withTests)}`,
    test_patch: `${await diffTrees(new Map([[SPEC_FILE, textFile(`${gradingSpec}\n`)]]), new Map())}`,
    FAIL_TO_PASS: [SPEC_FILE],
    PASS_TO_PASS: task.pass_to_pass.length > 0 ? [`${SPEC_FILE}::pass_to_pass`] : [],
    image_name: image,
    repo_settings: JSON.stringify({
      test_cmd: `${gradeCommand} --part fail_to_pass`,
      timeout_run: seconds,
      timeout_one: 0,
    }),
    license: task.repo.license ?? 'unknown',
    digest: task.digest,
    ...originFields(task),
  };
}
