import { compareText } from '../../base/collections.js';
import { specCoverage } from '../../dataset/schema/fact.js';
import { taskDigest, taskIdentity } from '../../dataset/schema/identity.js';
import type { BaselineRecord, EnvironmentSettings } from '../../dataset/schema/repository.js';
import type { Removed, Task, TaskFiles } from '../../dataset/schema/task.js';

import { measureDifficulty } from '../difficulty/difficulty.js';
import type { Graph, Node } from '../graph/graph.js';

import { bySourceOrder, type Candidate } from '../select/candidate.js';

import type { Verified } from '../verify/attempt.js';
import { measurePatch } from './size.js';

/** What all tasks of a repository have in common. */
export interface Origin {
  repo: Task['repo'];
  environment: EnvironmentSettings;
  baseline: BaselineRecord;
}

export function assembleTask({ repo, environment, baseline }: Origin, verified: Verified): TaskFiles {
  const { candidate, required, lists, patches, hiding, statement } = verified;
  const { level, graph, source } = verified.analysis;
  const removed = describeRemoved(candidate, required);
  const { title, specs } = statement;
  // A test may have turned out to be flaky since the facts were found.
  const graded = new Set([...lists.failToPass, ...lists.hiddenPassToPass]);
  const facts = statement.facts.map((fact) => ({
    ...fact,
    tests: fact.tests.filter((test) => graded.has(test)),
  }));
  const tests = {
    fail_to_pass: [...lists.failToPass],
    pass_to_pass: [...lists.visiblePassToPass, ...lists.hiddenPassToPass],
  };

  const hidden = new Set(hiding.tests.flatMap(({ cases }) => cases));
  const leftOut = (level === 1 ? baseline : verified.analysis.baseline.record).left_out
    .filter(({ test }) => hidden.has(test))
    .map(({ test, reason }) => ({ test, reason }));
  const task: Task = {
    format: 1,
    ...identityOf({ repo, environment }, verified),
    digest: taskDigest({ ...patches, specs, task: tests }),
    language: 'python',
    title,
    level,
    repo,
    import_roots: level === 1 ? environment.import_roots : ['.'],
    ...tests,
    hidden_pass_to_pass: [...lists.hiddenPassToPass],
    excluded: [...leftOut, ...verified.excluded].sort((a, b) => compareText(a.test, b.test)),
    protected: [...source.keys()].filter((file) => isProtected(graph, file)).sort(),
    removed,
    size: measurePatch(patches.goldPatch, graph.codebase),
    parts: [],
    overlaps: [],
    gates: verified.gates,
    strength: verified.strength,
    difficulty: measureDifficulty(candidate.removed, level),
    spec_coverage: specCoverage(facts),
    flags: verified.flags,
  };
  return { task, ...patches, facts, specs, logs: verified.logs };
}

export function identityOf(
  { repo, environment }: Omit<Origin, 'baseline'>,
  { candidate, required, analysis }: Verified,
): ReturnType<typeof taskIdentity> {
  return taskIdentity({
    ...repo,
    subdir: environment.overrides.subdir,
    feature: candidate.name,
    // Loose code is named after its line, which any later commit may move.
    removed: describeRemoved(candidate, required).filter(({ kind }) => kind !== 'statement'),
    level: analysis.level,
  });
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
