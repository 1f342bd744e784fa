import { compareText } from '../../collections.js';
import { taskDigest, taskIdentity } from '../../dataset/identity.js';
import type { BaselineRecord, EnvironmentSettings } from '../../dataset/repository.js';
import type { Removed, Task, TaskFiles } from '../../dataset/task.js';
import { findInterface } from '../cut/interface.js';
import type { Graph, Node } from '../graph/graph.js';
import { splitName } from '../graph/words.js';
import { bySourceOrder, type Candidate } from '../select/candidate.js';
import { writeFullSpec } from '../specs/full.js';
import type { Verified } from '../verify/attempt.js';
import { measurePatch } from './size.js';

/** What all tasks of a repository have in common. */
export interface Origin {
  repo: Task['repo'];
  environment: EnvironmentSettings;
  baseline: BaselineRecord;
  graph: Graph;
}

export function assembleTask({ repo, environment, baseline, graph }: Origin, verified: Verified): TaskFiles {
  const { candidate, lists, patches, hiding } = verified;
  const required = findInterface(candidate);
  const removed = describeRemoved(candidate, required);
  const title = splitName(candidate.name).join(' ');
  const specs = { full: writeFullSpec(graph, title, required) };
  const tests = {
    fail_to_pass: [...lists.failToPass],
    pass_to_pass: [...lists.visiblePassToPass, ...lists.hiddenPassToPass],
  };

  const hidden = new Set(hiding.tests.flatMap(({ cases }) => cases));
  const leftOut = baseline.left_out
    .filter(({ test }) => hidden.has(test))
    .map(({ test, reason }) => ({ test, reason }));
  const identity = taskIdentity({
    ...repo,
    subdir: environment.overrides.subdir,
    feature: candidate.name,
    // Loose code is named after its line, which any later commit may move.
    removed: removed.filter(({ kind }) => kind !== 'statement'),
    level: 1,
  });
  const task: Task = {
    format: 1,
    ...identity,
    digest: taskDigest({ ...patches, specs, task: tests }),
    language: 'python',
    title,
    level: 1,
    repo,
    import_roots: environment.import_roots,
    ...tests,
    hidden_pass_to_pass: [...lists.hiddenPassToPass],
    excluded: [...leftOut, ...verified.excluded].sort((a, b) => compareText(a.test, b.test)),
    protected: [...verified.trees.solved.keys()].filter((file) => isProtected(graph, file)).sort(),
    removed,
    size: measurePatch(patches.goldPatch, graph.codebase),
    parts: [],
    overlaps: [],
    gates: verified.gates,
    strength: null,
    difficulty: null,
    flags: [],
  };
  return { task, ...patches, samplePatch: Buffer.alloc(0), facts: [], specs, logs: verified.logs };
}

function describeRemoved({ reasons, stubs }: Candidate, required: ReadonlySet<Node>): Removed[] {
  return [...reasons]
    .sort(([a], [b]) => bySourceOrder(a, b))
    .map(([node, reason]) => {
      const { file, name, kind, lines } = node;
      return { file, name, kind, interface: required.has(node), stub: stubs.has(node), reason, lines };
    });
}

/** Tests and their data. A document that holds examples counts too; a source file never does. */
function isProtected({ codebase, testsByFile }: Graph, file: string): boolean {
  const role = codebase.roleOf(file);
  return role === 'test' || (role === 'other' && testsByFile.has(file));
}
