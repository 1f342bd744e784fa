import type { Analysis } from '../analyse/analysis.js';
import { type Candidate, shapeCandidate } from '../select/candidate.js';
import { screen } from '../select/screen.js';
import type { Selection } from '../select/select.js';

/** For a repository without a task: finds the options that would let a candidate in. None lifts the refusal of a gate. */
export function admissionOf(
  analysis: Analysis,
  { refused }: Selection,
): (candidate: Candidate) => string[] | undefined {
  const screenedOut = new Set(refused.map(({ candidate }) => candidate));
  return (candidate) => (screenedOut.has(candidate) ? findAdmission(analysis, candidate) : undefined);
}

/** The arguments of `extract` that would get a screened-out candidate as far as the gates, if any would. */
export function findAdmission(analysis: Analysis, candidate: Candidate): string[] | undefined {
  const { graph, subjects } = analysis;
  const asItIs = lowerThresholds(analysis, candidate);
  const [seed, ...others] = candidate.anchor.seeds;
  if (asItIs || !seed || others.length > 0 || !seed.removable) return asItIs;

  const requested = shapeCandidate(graph, subjects, {
    ...candidate.anchor,
    kind: 'requested',
    dependants: [],
  });
  const lowered = lowerThresholds(analysis, requested);
  return lowered && ['--feature', `${seed.file}::${seed.name}`, ...lowered];
}

function lowerThresholds({ graph, settings }: Analysis, candidate: Candidate): string[] | undefined {
  const minLines = Math.min(settings.minLines, candidate.lineCount);
  const minTests = Math.min(settings.minTests, candidate.reaching.length);
  if (minLines < 1 || minTests < 1 || screen(graph, candidate, { minLines, minTests })) return undefined;
  return [
    ...(minLines < settings.minLines ? ['--min-lines', String(minLines)] : []),
    ...(minTests < settings.minTests ? ['--min-tests', String(minTests)] : []),
  ];
}
