import { STDERR } from './agents/agent.js';
import { textOf } from './agents/records.js';
import type { Session } from './session.js';
import type { Setup } from './setup.js';

/** Why an attempt has no prediction. Only one that the agent failed counts against it. */
export interface AttemptFailure {
  blame: 'agent' | 'provider' | 'machine';
  reason: string;
}

/** What an agent left. */
interface Work {
  hasChanges: boolean;
  claimsFinished: boolean;
}

/** The shell's statuses for a program that it cannot start. */
const [NOT_EXECUTABLE, NOT_FOUND] = [126, 127];
const NO_FILES =
  'Its sandbox has none of your files. Put the program in a folder, give that to --agent-dir, and call it by its name.';

/** A wrong key, an outage or a spent quota says nothing about an agent, and must not be scored as its failure. */
export function findFailure(session: Session, work: Work, setup: Setup): AttemptFailure | undefined {
  const { answered, lastFailure } = session.traffic;
  if (lastFailure && !(work.hasChanges && work.claimsFinished)) {
    const { cause, blame } = lastFailure;
    if (answered === 0) {
      const reason = `The model never answered (${cause}). Check --model, --model-url and --secret.`;
      return { blame: 'provider', reason };
    }
    if (blame === 'provider')
      return { blame, reason: `The model's provider failed before the agent had finished (${cause}).` };
  }
  return answered > 0 || work.hasChanges ? undefined : findFailedStart(session, setup);
}

function findFailedStart({ ending, records }: Session, { options }: Setup): AttemptFailure | undefined {
  if (ending.status === 'timed-out' || ending.exitCode === 0) return undefined;
  const { exitCode, output } = ending;
  const lastLine = (textOf(records, STDERR).trim() || output.trim()).split('\n').at(-1)?.slice(0, 300);
  const reason = `The agent exited with status ${exitCode} before it did anything${lastLine ? `: ${lastLine}` : '.'}`;
  if (exitCode === NOT_FOUND) return { blame: 'machine', reason: `${reason}\n${NO_FILES}` };
  // A preset decides nothing without its model, so it cannot have given up. A command may have.
  return { blame: options.agent || exitCode === NOT_EXECUTABLE ? 'machine' : 'agent', reason };
}
