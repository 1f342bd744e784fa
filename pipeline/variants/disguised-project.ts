import { groupBy } from '../../base/collections.js';
import { FeatcarveError, MachineError } from '../../base/errors.js';
import type { EnvironmentRecord } from '../../dataset/schema/environment.js';
import type { Task } from '../../dataset/schema/task.js';
import type { TestId } from '../../dataset/schema/test-id.js';
import { languageOf } from '../../extractors/registry.js';
import type { Project } from '../../extractors/seam/project.js';
import type { Analysis } from '../analyse/analysis.js';
import type { RepositoryRun } from '../job/run.js';
import { runCounterparts } from './counterparts.js';
import { ProjectDisguise } from './disguise/project-name.js';
import { describeBroken, type NoVariant, noVariant } from './refusal.js';

/** A few tests may depend on the name itself, as on its place in the alphabet. They are then not graded. */
const MAX_LOST = 0.05;

/** A repository under another name. All its variants of one seed share it. */
export interface DisguisedProject {
  status: 'disguised';
  disguise: ProjectDisguise;
  environment: EnvironmentRecord;
  project: Project;
  /** The original's stable tests that pass under that name too. */
  stable: TestId[];
}

export async function openDisguised(
  { context, settings, report, memory }: RepositoryRun,
  analysis: Analysis,
  original: { repo: Task['repo']; environment: EnvironmentRecord; stable: readonly TestId[] },
  seed: number,
): Promise<DisguisedProject | NoVariant> {
  const { source, graph } = analysis;
  const { codebase } = graph;
  const files = [...graph.files.keys()].filter((file) => codebase.roleOf(file) === 'source');
  const packages = [...groupBy(files, (file) => codebase.outlineFile(file).name.split(/[./]/, 1)[0] ?? '')]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([name]) => name);
  const known = {
    repository: original.repo.name,
    environment: original.environment,
    packages,
    source,
    roleOf: codebase.roleOf,
  };
  const disguise = new ProjectDisguise(known, seed);
  const [tree, environment] = [disguise.tree(source), disguise.environment()];
  let project: Project;
  try {
    const request = { source: tree, python: settings.python, warn: report.warn };
    project = memory.remembering(await languageOf(environment).open(context.runtime, environment, request));
  } catch (error) {
    if (!(error instanceof FeatcarveError) || error instanceof MachineError) throw error;
    return noVariant('no-disguise', `it cannot be installed under another name. ${error.message}`);
  }
  const suite = await runCounterparts(
    analysis,
    { tests: project.tests, tree, renameTest: disguise.text },
    original.stable,
  );
  if (suite.broken.length > MAX_LOST * original.stable.length)
    return noVariant('no-disguise', `another name for the project breaks ${describeBroken(suite)}`);
  const lost = new Set(suite.broken);
  return {
    status: 'disguised',
    disguise,
    environment,
    project,
    stable: original.stable.filter((test) => !lost.has(test)),
  };
}
