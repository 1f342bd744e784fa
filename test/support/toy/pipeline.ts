// The pipeline's real stages, on toy projects.

import { onTestFinished, vi } from 'vitest';
import type { Analysis } from '../../../pipeline/analyse/analysis.js';
import { parseSource } from '../../../pipeline/analyse/trace-tests.js';
import { measureBaseline } from '../../../pipeline/baseline/baseline.js';
import { chooseFileSubjects } from '../../../pipeline/graph/file-subjects.js';
import { buildGraph } from '../../../pipeline/graph/graph.js';
import { findSubjects } from '../../../pipeline/graph/subjects.js';
import type { History } from '../../../pipeline/history/history.js';
import { type Settings, settingsSchema } from '../../../pipeline/job/settings.js';
import { type Candidate, shapeCandidate } from '../../../pipeline/select/candidate.js';
import { findRequested, requestedAnchor } from '../../../pipeline/select/requested.js';
import { type Selection, selectCandidates } from '../../../pipeline/select/select.js';
import type { Verified } from '../../../pipeline/verify/run-gates.js';
import { type Verdict, verifyCandidate } from '../../../pipeline/verify/verify.js';
import * as patches from '../../../tree/patch.js';
import { applyEdits, editsBetween, textFile } from '../../../tree/tree.js';
import { type Files, treeOf } from '../git-fixtures.js';
import { type RunToy, toyProject } from './project.js';

export interface ToyOptions extends Partial<Settings> {
  /** Stands in for the runner once the baseline is measured, to make runs misbehave. */
  run?: RunToy;
  history?: History;
  hasLargeSuite?: boolean;
}

export async function analyseToy(
  files: Files,
  { run, history, ...settings }: ToyOptions = {},
): Promise<Analysis> {
  const source = treeOf(files);
  const project = toyProject();
  const limits = { runSeconds: 60, testSeconds: 10 };
  const baseline = await measureBaseline(project.tests, source, limits);
  const { codebase, notes } = await parseSource(project, source, baseline.traced);
  const graph = buildGraph(codebase, baseline);
  return {
    level: 1,
    source,
    project: toyProject(run),
    baseline,
    limits,
    graph,
    subjects: findSubjects(graph, chooseFileSubjects(graph, notes.checkedBy), source),
    notes,
    history,
    settings: settingsSchema.parse({ runtime: 'local', minLines: 5, ...settings }),
    model: undefined,
  };
}

export async function selectToy(files: Files, options: ToyOptions = {}): Promise<Selection> {
  const { graph, subjects, settings, source } = await analyseToy(files, options);
  const { history, hasLargeSuite } = options;
  const requested = settings.feature === undefined ? undefined : findRequested(settings.feature, source);
  return selectCandidates(graph, subjects, { ...settings, requested, history, hasLargeSuite });
}

/** The candidate that `--feature` gives, whether or not selection would refuse it. */
export function candidateOf({ graph, subjects, source }: Analysis, feature: string): Candidate {
  return shapeCandidate(graph, subjects, requestedAnchor(graph, findRequested(feature, source)));
}

/** Cuts out `discount`, and runs every gate. */
export async function verifyDiscount(files: Files, options: ToyOptions = {}): Promise<Verdict> {
  keepPatchesInMemory();
  const analysis = await analyseToy(files, options);
  return verifyCandidate(analysis, candidateOf(analysis, 'src/discount.toy::discount'));
}

/** The same, where it must pass them. */
export async function verifiedDiscount(files: Files, options: ToyOptions = {}): Promise<Verified> {
  const { outcome } = await verifyDiscount(files, options);
  if (outcome.status === 'refused') throw new Error(`${outcome.reason}: ${outcome.detail}`);
  return outcome;
}

export function namesOf(named: Iterable<{ name: string }>): string[] {
  return [...named].map(({ name }) => name);
}

/** For one test, a patch is a list of whole files as JSON, so that git is not needed. */
export function keepPatchesInMemory(): void {
  const diff = vi.spyOn(patches, 'diffTrees').mockImplementation(async (before, after) => {
    const edits = [...editsBetween(before, after)].map(([path, file]) => [path, file && `${file.bytes}`]);
    return Buffer.from(JSON.stringify(edits));
  });
  const apply = vi.spyOn(patches, 'applyPatch').mockImplementation(async (tree, patch) => {
    const edits: [string, string | null][] = JSON.parse(`${patch}`);
    return applyEdits(
      tree,
      new Map(edits.map(([path, text]) => [path, text === null ? null : textFile(text)])),
    );
  });
  onTestFinished(() => {
    diff.mockRestore();
    apply.mockRestore();
  });
}
