import { stringify } from 'smol-toml';
import { nestTree, type Tree, type TreeFile, textFile } from '../../tree/tree.js';
import type { ExportedTask } from '../task/exported-task.js';
import type { ExportChoice, ExportFormat } from './format.js';
import { describeVerifier, verifierCaveats } from './harbor-verifier.js';

const AGENT_SECONDS = 3600;
const BUILD_SECONDS = 1800;

// Harbor prefers reward.json. It takes a missing reward for an error, which is right only if the machine failed.
const testScript = ({ gradeCommand }: ExportedTask): string => String.raw`#!/bin/sh
logs=/logs/verifier
chmod go-w $logs
output=$(${gradeCommand} /tests/exam.json)
status=$?
printf '%s\n' "$output"
rm -rf $logs/reward.json $logs/reward.txt
[ $status -le 1 ] || exit 2
resolved=$((status == 0))
reward=$(printf '%s\n' "$output" | sed -n 's/^=== reward \([0-9][0-9.e-]*\) ===$/\1/p' | head -n 1)
[ -n "$reward" ] || reward=$resolved
echo $resolved >$logs/reward.txt
echo "{\"reward\": $reward, \"resolved\": $resolved}" >$logs/reward.json
`;

const SOLVE_SCRIPT = `#!/bin/sh
cd /testbed && git apply --whitespace=nowarn /solution/gold.patch
`;

export const harbor: ExportFormat = {
  title: 'Harbor',
  caveats: ({ verifier }) => [
    "Harbor gives the agent's container a network, from which an agent can fetch the upstream source.",
    ...verifierCaveats(verifier),
  ],
  contextFolder: (id) => `tasks/${id}/environment`,
  usage: () => ['harbor run -p tasks -a oracle'],
  taskFiles: (exported, choice) => nestTree(`tasks/${exported.task.id}`, taskFolder(exported, choice)),
};

function taskFolder(exported: ExportedTask, choice: ExportChoice): Tree {
  const script = (text: string): TreeFile => ({ ...textFile(text), mode: 'executable' });
  const verifier = describeVerifier(exported, choice.verifier);
  const toml = stringify({ ...settings(exported, choice), ...verifier.settings });
  return new Map([
    ['instruction.md', textFile(exported.statement)],
    ['task.toml', textFile(`${toml.trimEnd()}\n`)],
    ['tests/test.sh', script(testScript(exported))],
    ['tests/exam.json', textFile(`${exported.gradingSpec}\n`)],
    ...nestTree('tests', verifier.files),
    ['solution/solve.sh', script(SOLVE_SCRIPT)],
    ['solution/gold.patch', { bytes: exported.goldPatch, mode: 'file' }],
    // In every task, since Harbor's tasks are published one by one.
    ...nestTree('licenses', exported.licenses),
  ]);
}

function settings({ task, image }: ExportedTask, { spec }: ExportChoice): object {
  return {
    schema_version: '1.4',
    metadata: {
      title: task.title,
      repo: task.repo.name,
      commit: task.repo.commit,
      license: task.repo.license ?? 'unknown',
      language: task.language,
      level: task.level,
      spec,
      digest: task.digest,
      flags: task.flags,
      ...(task.difficulty && { stratum: task.difficulty.stratum }),
      ...(task.variant && { variant_of: task.variant.of }),
      ...(task.written && { written: task.written }),
    },
    agent: { timeout_sec: AGENT_SECONDS },
    environment: { docker_image: image, workdir: '/testbed', build_timeout_sec: BUILD_SECONDS },
  };
}
