import { packProject } from '../../dataset/files/variant-project.js';
import { taskDigest, variantIdentity } from '../../dataset/schema/identity.js';
import type { Task, TaskFiles } from '../../dataset/schema/task.js';
import type { Tree } from '../../tree/tree.js';
import { assembleTask } from '../store/task.js';
import type { VerifiedVariant } from './verify.js';

/** A variant's folder. It has its original's `repo` and dates, and carries its own project. */
export async function assembleVariant(
  original: Task,
  source: Tree,
  variant: VerifiedVariant,
): Promise<TaskFiles> {
  const { verified, analysis, seed, names } = variant;
  const { environment, disguise } = variant.disguised;
  const { controlTests, ...patches } = variant.recalled;
  const packed = await packProject(
    source,
    { source: analysis.source, environment, baseline: analysis.baseline.record },
    controlTests,
  );
  const files = {
    ...assembleTask(
      { repo: original.repo, environment: environment.settings },
      { ...verified, written: original.written },
    ),
    variant: { ...packed, ...patches },
  };
  const twists = variant.twists.map(({ kind, from, to, definition, parameter }) => ({
    ...{ kind, from, to, symbol: analysis.graph.nodes.get(definition)?.name },
    ...(parameter && { parameter }),
  }));
  const identity = { project: disguise.names[0]?.to ?? 'project', feature: verified.candidate.name, seed };
  return {
    ...files,
    task: {
      ...{ ...files.task, ...variantIdentity(original, identity), digest: taskDigest(files) },
      variant: { of: original.id, seed, twists, names },
    },
  };
}
