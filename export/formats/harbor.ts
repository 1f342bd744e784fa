import { stringify } from 'smol-toml';
import { nestTree, type Tree, type TreeFile, textFile } from '../../tree/tree.js';
import type { ExportedTask } from '../task/exported-task.js';
import { type ExportChoice, type ExportFormat, NETWORK_CAVEAT } from './format.js';

const AGENT_SECONDS = 3600;
const BUILD_SECONDS = 1800;

// It always writes a reward: Harbor takes a missing one for an error, which no rate counts.
const testScript = ({ gradeCommand }: ExportedTask): string => `#!/bin/sh
if ${gradeCommand} /tests/exam.json; then reward=1; else reward=0; fi
rm -rf /logs/verifier/reward.json /logs/verifier/reward.txt
echo $reward >/logs/verifier/reward.txt
`;

const SOLVE_SCRIPT = `#!/bin/sh
cd /testbed && git apply --whitespace=nowarn /solution/gold.patch
`;

export const harbor: ExportFormat = {
  title: 'Harbor',
  caveats: [
    NETWORK_CAVEAT,
    "Harbor grades in the agent's own container, where an agent is root and can change the grader or the installed packages.",
  ],
  contextFolder: (id) => `tasks/${id}/environment`,
  usage: () => ['harbor run -p tasks -a oracle'],
  taskFiles: (exported, choice) => nestTree(`tasks/${exported.task.id}`, taskFolder(exported, choice)),
};

function taskFolder(exported: ExportedTask, choice: ExportChoice): Tree {
  const script = (text: string): TreeFile => ({ ...textFile(text), mode: 'executable' });
  return new Map([
    ['instruction.md', textFile(exported.statement)],
    ['task.toml', textFile(`${stringify(settings(exported, choice)).trimEnd()}\n`)],
    ['tests/test.sh', script(testScript(exported))],
    ['tests/exam.json', textFile(`${exported.gradingSpec}\n`)],
    ['solution/solve.sh', script(SOLVE_SCRIPT)],
    ['solution/gold.patch', { bytes: exported.goldPatch, mode: 'file' }],
    // In every task, since Harbor's tasks are published one by one.
    ...nestTree('licenses', exported.licenses),
  ]);
}

function settings({ task, image, seconds }: ExportedTask, { spec }: ExportChoice): object {
  return {
    schema_version: '1.4',
    metadata: {
      title: task.title,
      repo: task.repo.name,
      commit: task.repo.commit,
      license: task.repo.license ?? 'unknown',
      level: task.level,
      spec,
      digest: task.digest,
      flags: task.flags,
      ...(task.difficulty && { stratum: task.difficulty.stratum }),
      ...(task.variant && { variant_of: task.variant.of }),
      ...(task.written && { written: task.written }),
    },
    agent: { timeout_sec: AGENT_SECONDS },
    verifier: { timeout_sec: seconds },
    environment: { docker_image: image, workdir: '/testbed', build_timeout_sec: BUILD_SECONDS },
  };
}
