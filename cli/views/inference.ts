import { join } from 'node:path';
import { unique } from '../../base/collections.js';
import type { AttemptOutcome, Inference } from '../../evaluation/infer/infer.js';
import { RUN_FILES } from '../../evaluation/run/layout.js';
import { commandLine, datasetFlag, shortPath } from '../terminal/invocation.js';
import { type Cell, count, duration, section, table } from '../terminal/layout.js';
import type { Paragraph } from '../terminal/print.js';

const FAILURES = { agent: 'gave up', provider: 'provider error', machine: 'error' };

export function describeInference({ out, settings, attempts }: Inference, dataset: string): Paragraph[] {
  const reasons = attempts.flatMap((outcome) => (outcome.status === 'error' ? [outcome.reason] : []));
  const made = attempts.length - reasons.length;
  const header = ['Task', 'Attempt', 'Ended', 'Says finished', 'Files', 'Time', 'Tokens', 'Cost'];
  return [
    table(header, attempts.map(row)),
    section(
      `${count(reasons.length, 'attempt')} gave no prediction. Run again with --out ${shortPath(out)} to retry:`,
      unique(reasons).join('\n'),
    ),
    attempts.some((outcome) => outcome.status === 'error' && outcome.blame === 'agent') &&
      'An attempt that the agent gave up on counts as unresolved.',
    !settings.isolated && 'The run is not isolated: the agent could have reached a solution.',
    made > 0 && `${count(made, 'prediction')} in ${shortPath(join(out, RUN_FILES.predictions))}`,
    made > 0 && section('Grade the run:', commandLine('eval', '-p', shortPath(out), ...datasetFlag(dataset))),
  ];
}

function row(outcome: AttemptOutcome): Cell[] {
  const { instance_id, n_attempt } = outcome;
  if (outcome.status === 'error') return [instance_id, n_attempt, FAILURES[outcome.blame]];
  const { timed_out, exit_code, claimed_finished, model_patch, usage, refused } = outcome.prediction;
  const { seconds, input_tokens, output_tokens, cost_usd } = usage ?? {};
  return [
    instance_id,
    n_attempt,
    refused ? 'too large' : timed_out ? 'timed out' : `status ${exit_code}`,
    typeof claimed_finished === 'boolean' ? (claimed_finished ? 'yes' : 'no') : null,
    model_patch?.match(/^diff --git /gm)?.length ?? 0,
    seconds ? duration(seconds) : null,
    (input_tokens ?? 0) + (output_tokens ?? 0) || null,
    cost_usd ? `$${cost_usd.toFixed(2)}` : null,
  ];
}
