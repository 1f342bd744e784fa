import { z } from 'zod';
import { lookUp, unique } from '../../base/collections.js';
import type { StatedTwist } from '../../extractors/seam/rewriter.js';
import { diffTrees } from '../../tree/patch.js';
import type { Analysis } from '../analyse/analysis.js';
import { isStated, judgeLiterals } from '../gates/literals.js';
import { judgeRecall, type Recalled, runRecalled } from '../gates/recall.js';
import { hiddenTests } from '../gates/setup.js';
import type { Verified } from '../verify/run-gates.js';
import { verifyCut } from '../verify/verify.js';
import { analyseRewritten, matchCut, matchNodes } from './analyse.js';
import { chooseNames, type Namer } from './disguise/interface-names.js';
import type { DisguisedProject } from './disguised-project.js';
import { type NoVariant, noVariant } from './refusal.js';
import { renameAll } from './rename.js';
import { findTwists, type Twisted } from './twists.js';

export interface VerifiedVariant {
  status: 'verified';
  verified: Verified;
  /** Of the rewritten project. */
  analysis: Analysis;
  disguised: DisguisedProject;
  seed: number;
  names: { from: string; to: string }[];
  twists: StatedTwist[];
  recalled: Recalled;
}

/** Other twists may do better after these refusals, as when the statement gave the first ones away. */
const BLAMES_TWISTS: readonly NoVariant['reason'][] = ['no-twist', 'recall', 'literals'];

/** Twists a task's feature, disguises its project, and runs every gate on the result. */
export async function verifyVariant(
  parent: Analysis,
  original: Verified,
  disguised: DisguisedProject,
  namer: Namer,
): Promise<VerifiedVariant | NoVariant> {
  const first = await findTwists(parent, original, namer, []);
  if (first.status === 'refused') return first;
  const variant = await verifyTwisted(parent, original, { disguised, twisted: first }, namer);
  if (variant.status === 'verified' || !BLAMES_TWISTS.includes(variant.reason)) return variant;
  const second = await findTwists(parent, original, namer, first.twists);
  return second.status === 'refused'
    ? variant
    : verifyTwisted(parent, original, { disguised, twisted: second }, namer);
}

async function verifyTwisted(
  parent: Analysis,
  original: Verified,
  { disguised, twisted }: { disguised: DisguisedProject; twisted: Twisted },
  namer: Namer,
): Promise<VerifiedVariant | NoVariant> {
  const { rewriter, seed } = namer;
  const { disguise } = disguised;
  const isStable = new Set(disguised.stable);
  const hidden = hiddenTests(original.lists).filter((test) => isStable.has(test));
  const names = chooseNames(parent, original, namer, disguise.names[0]?.to);
  const renamed = await renameAll(parent, { rewriter, disguised, names, twisted: twisted.tree, hidden });
  if (renamed.status === 'refused') return renamed;

  const own = await analyseRewritten(parent, disguised, renamed, renamed.suite);
  const twins = matchNodes(parent, own, disguise.text);
  const { hiding, removed } = original.candidate;
  if (hiding.status === 'refused') return hiding;
  const lost = [...removed, ...hiding.definitions].find((node) => !twins.has(node));
  if (lost) return noVariant('no-disguise', `${lost.file} could not be read once it was rewritten`);
  const inText = (text: string): string => disguise.text(rewriter.renameInText(text, renamed.names));
  const twists = twisted.twists.map(({ edits: _, ...twist }) => ({
    ...{ ...twist, to: inText(twist.to) },
    definition: lookUp(twins, lookUp(parent.graph.nodes, twist.definition)).id,
    tests: twist.tests.flatMap((test) => renamed.suite.ids.get(test) ?? []),
  }));
  const analysis = { ...own, twists };
  const { outcome } = await verifyCut(analysis, (learnt) =>
    matchCut(analysis, { ...original.candidate, hiding }, twins, { ...renamed, learnt }),
  );
  if (outcome.status === 'refused') return outcome;

  const [withOriginal, untwisted] = [renamed.rename(twisted.recalled), renamed.rename(parent.source)];
  const recalled = {
    recallPatch: await diffTrees(renamed.tree, withOriginal),
    controlPatch: await diffTrees(withOriginal, untwisted),
    controlTests: [...renamed.control.ids.values()],
  };
  const verified = await withVariantGates(analysis, outcome, twists, recalled);
  if (verified.status === 'refused') return verified;
  const allNames = [
    ...disguise.names,
    ...renamed.names.map(({ from, to }) => ({ from, to: disguise.text(to) })),
  ];
  return { status: 'verified', verified, analysis, disguised, seed, names: allNames, twists, recalled };
}

/** Adds `recall`, and holds every later statement of the task to its twists. */
async function withVariantGates(
  analysis: Analysis,
  verified: Verified,
  twists: readonly StatedTwist[],
  recalled: Recalled,
): Promise<Verified | NoVariant> {
  const { specs } = verified.statement;
  const graded = hiddenTests(verified.lists);
  const runs = await runRecalled({ ...analysis, tests: analysis.project.tests }, recalled, graded);
  const recall = judgeRecall(runs);
  if (recall.status !== 'passed') return noVariant('recall', recall.summary ?? '');
  const observed = twists.filter(({ tests }) => tests.some((test) => graded.includes(test)));
  if (observed.every(({ to }) => /\w{3}/.test(to) && isStated(specs['fuzzy-1'], to)))
    return noVariant('no-twist', 'even the shortest statement gives its twists away');

  const known = z.array(z.string()).parse(verified.gates.literals?.literals);
  const literals = judgeLiterals(unique([...known, ...observed.map(({ to }) => to)]), specs.full);
  if (literals.status !== 'passed') return noVariant('literals', literals.summary ?? '');
  return {
    ...verified,
    gates: { ...verified.gates, literals: { ...verified.gates.literals, ...literals }, recall },
    logs: { ...verified.logs, 'recall.log': runs.twisted.run.log },
  };
}
