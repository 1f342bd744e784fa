import { decodeText } from '../../base/decode-text.js';
import { TASK_FILES } from '../../dataset/schema/layout.js';
import { findFailure } from '../../evaluation/infer/failure.js';
import { redactText } from '../../evaluation/infer/secrets.js';
import { hostAccessOf, runSession, type Session } from '../../evaluation/infer/session.js';
import type { Setup } from '../../evaluation/infer/setup.js';
import { listSandboxFolder } from '../../evaluation/workspace/sandbox-listing.js';
import type { Correction } from '../../execution/model/prompt.js';
import type { ReopenedRepository } from '../../execution/reopen.js';
import { nestTree, type Tree, type TreeFile, textFile } from '../../tree/tree.js';
import { showNotes } from './briefing.js';
import { INSTRUCTIONS } from './instructions.js';
import type { Material } from './material.js';
import type { Writer, Writing } from './writer.js';

const FOLDER = 'featcarve-statement';
const ANSWER = 'answer.json';
const REFUSED = 'refused.json';
const OBJECTIONS = 'objections.md';
/** Far more than any statement. */
const MOST_BYTES = 2 ** 20;

const PROMPT =
  `Write the issue that asks for a feature of the project in the current folder. Read ${FOLDER}/instructions.md ` +
  `first, and then notes.md, ${TASK_FILES.goldPatch} (the reference solution) and ${TASK_FILES.testsPatch} (the ` +
  'hidden tests) beside it. Both patches are applied here, so you can run the code to check what you say. ' +
  `Write your answer to ${FOLDER}/${ANSWER}. Nothing else is kept.`;

const RETRY = `An earlier answer, ${FOLDER}/${REFUSED}, was refused. ${FOLDER}/${OBJECTIONS} says why. Start from it.`;

/** An agent of `infer`, which works in a sandbox with the solved project. Each try has a new one. */
export function agentWriter(setup: Setup, { project, files }: ReopenedRepository): Writer {
  const { agent, agentCommand, agentArgs, model, maxSteps } = setup.options;
  return {
    by: 'agent',
    name: agent ? `The agent ${agent}` : 'The agent',
    identity: [agent, agentCommand, agentArgs, setup.agentDirs, model, setup.modelUrl, maxSteps],
    async write(material, corrections): Promise<Writing> {
      const last = corrections.at(-1);
      const given = new Map([
        ...files.environment.generated,
        ...material.trees.solved,
        ...nestTree(FOLDER, filesOf(material, last)),
      ]);
      const prompt = last ? `${PROMPT}\n\n${RETRY}` : PROMPT;
      const { session, size, answer } = await project.withAgentSandbox(hostAccessOf(setup), async (lent) => {
        const session = await runSession(lent, { given, prompt }, setup, undefined);
        const { sizes, read } = await listSandboxFolder(lent.sandbox, `${lent.folder}/${FOLDER}`);
        const size = sizes.get(ANSWER);
        const wanted = size !== undefined && size <= MOST_BYTES ? [ANSWER] : [];
        return { session, size, answer: (await read(wanted)).get(ANSWER)?.bytes };
      });
      const { input_tokens, output_tokens } = setup.agent.readReport(session.records);
      const tokens = { input: input_tokens ?? 0, output: output_tokens ?? 0 };
      if (answer) return { status: 'written', text: redactText(decodeText(answer), setup.secrets), tokens };
      const cause = size ? `its ${ANSWER} is larger than 1 MiB` : whyNoAnswer(session, setup);
      return { status: 'failed', cause: redactText(cause, setup.secrets), tokens };
    },
  };
}

function filesOf(material: Material, last: Correction | undefined): Tree {
  const { goldPatch, testsPatch, facts } = material.files;
  const files = new Map<string, TreeFile>([
    ['instructions.md', textFile(`${INSTRUCTIONS}\n`)],
    ['notes.md', textFile(`${showNotes(material)}\n`)],
    [TASK_FILES.goldPatch, { bytes: goldPatch, mode: 'file' }],
    [TASK_FILES.testsPatch, { bytes: testsPatch, mode: 'file' }],
    [TASK_FILES.facts, textFile(`${JSON.stringify(facts, null, 2)}\n`)],
  ]);
  return last
    ? files.set(REFUSED, textFile(last.answer)).set(OBJECTIONS, textFile(`${last.objection}\n`))
    : files;
}

function whyNoAnswer(session: Session, setup: Setup): string {
  const { ending } = session;
  const ended =
    ending.status === 'timed-out'
      ? `it ran out of its ${setup.seconds} s`
      : `it exited with status ${ending.exitCode}`;
  const missing = `it wrote no ${FOLDER}/${ANSWER}`;
  const fault = findFailure(session, { hasChanges: false, claimsFinished: false }, setup)?.reason;
  return fault ? `${missing}. ${fault.replace(/\.$/, '')}` : `${ended}, and ${missing}`;
}
