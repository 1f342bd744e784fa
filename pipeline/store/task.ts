import { compareText } from '../../base/collections.js';
import type { StoredSettings } from '../../dataset/schema/environment.js';
import { languageNameOf } from '../../dataset/schema/environment.js';
import { specCoverage } from '../../dataset/schema/fact.js';
import { taskDigest, taskIdentity } from '../../dataset/schema/identity.js';
import type { Removed, Task, TaskFiles } from '../../dataset/schema/task.js';

import { measureDifficulty } from '../difficulty/difficulty.js';
import type { Node } from '../graph/graph.js';
import { bySourceOrder, type Candidate } from '../select/candidate.js';
import type { Verified } from '../verify/run-gates.js';

/** What all tasks of a repository have in common. */
export interface Origin {
  repo: Task['repo'];
  environment: StoredSettings;
}

export function assembleTask({ repo, environment }: Origin, verified: Verified): TaskFiles {
  const { candidate, required, lists, patches, statement, level, unsupported, freshInputs } = verified;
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

  const task: Task = {
    format: 1,
    ...identityOf({ repo, environment }, verified),
    digest: taskDigest({ ...patches, specs, task: tests }),
    language: languageNameOf(environment),
    title,
    statement_by: 'generated',
    level,
    repo,
    import_roots: level === 1 ? environment.import_roots : ['.'],
    ...tests,
    hidden_pass_to_pass: [...lists.hiddenPassToPass],
    unlisted_tests: verified.unlisted,
    excluded: verified.excluded.toSorted((a, b) => compareText(a.test, b.test)),
    protected: verified.protected,
    removed,
    size: verified.size,
    written: verified.written,
    parts: [],
    overlaps: [],
    gates: verified.gates,
    strength: verified.strength,
    difficulty: measureDifficulty(candidate.removed, level),
    spec_coverage: specCoverage(facts, statement.unstated.length),
    flags: verified.flags,
    ...(unsupported.length > 0 && { unsupported }),
  };
  return { task, ...patches, facts, specs, logs: verified.logs, ...(freshInputs && { freshInputs }) };
}

export function identityOf(
  { repo, environment }: Origin,
  { candidate, required, level }: Verified,
): ReturnType<typeof taskIdentity> {
  return taskIdentity({
    ...repo,
    subdir: environment.overrides.subdir,
    feature: candidate.name,
    // A top-level statement is named after its line number, which any later commit may move.
    removed: describeRemoved(candidate, required).filter(({ kind }) => kind !== 'statement'),
    level,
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
