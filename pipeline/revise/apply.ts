import { unique } from '../../base/collections.js';
import { inWords } from '../../base/markdown.js';
import { type Fact, specCoverage } from '../../dataset/schema/fact.js';
import { taskDigest } from '../../dataset/schema/identity.js';
import { type StoredRevision, withoutRevision } from '../../dataset/schema/revision.js';
import type { Task, TaskFiles } from '../../dataset/schema/task.js';

/** These say what to build and where, but not what a test expects of it. */
const FRAMING: readonly Fact['kind'][] = ['purpose', 'location', 'signature'];
const THIN = 'thin-spec';

export function isFraming({ kind }: Pick<Fact, 'kind'>): boolean {
  return FRAMING.includes(kind);
}

/** A task with a revision in place of its statement. `verdicts` are those of the text gates on the revision. */
export function applyRevision(
  stored: TaskFiles,
  revision: StoredRevision,
  verdicts: Task['gates'],
): TaskFiles {
  const files = withoutRevision(stored);
  const { task } = files;
  const { by, basis, title, specs } = revision;
  const facts = fitFacts(files, revision.facts);
  const losses = findLosses(files, facts, specs.full);
  // No gate can tell whether new words cover a branch, so what was unstated still counts as such.
  const { thin = describeLosses(losses), unstated } = task.gates.literals ?? {
    thin: undefined,
    unstated: [],
  };
  const branches = Array.isArray(unstated) ? unstated : [];
  const literals = verdicts.literals && {
    ...verdicts.literals,
    ...(thin ? { thin, unstated: branches } : {}),
  };
  const { digest, statement_by, gates, spec_coverage, flags } = task;
  return {
    ...{ ...files, facts, specs },
    task: {
      ...{ ...task, title, statement_by: by, digest: taskDigest({ ...files, specs }) },
      gates: { ...gates, ...verdicts, ...(literals && { literals }) },
      spec_coverage: specCoverage(facts, branches.length + losses.names.length + losses.tests.length),
      flags: thin ? unique([...flags, THIN]) : flags,
    },
    generated: {
      ...{ format: 1, basis, facts: [...files.facts], specs: files.specs },
      task: { digest, title: task.title, statement_by, gates, spec_coverage, flags },
    },
  };
}

/** Which tests are graded, and what the docs and the sample give away, can differ from one commit to the next. */
function fitFacts({ task, facts: generated }: TaskFiles, facts: readonly Fact[]): Fact[] {
  const graded = new Set([...task.fail_to_pass, ...task.hidden_pass_to_pass]);
  return facts.map(({ documented: _, sample: __, ...fact }) => {
    const { documented, sample } = generated.find(({ text }) => text === fact.text) ?? {};
    return {
      ...fact,
      tests: fact.tests.filter((test) => graded.has(test)),
      ...(documented && fact.level !== 'fuzzy-1' && { documented }),
      ...(sample && { sample }),
    };
  });
}

interface Losses {
  /** Names that a solution must use. */
  names: string[];
  /** Hidden tests on whose behaviour nothing is said. */
  tests: string[];
}

/** What the generated statement covered, and the revision does not. */
function findLosses(generated: TaskFiles, facts: readonly Fact[], full: string): Losses {
  const wordsOf = (text: string): Set<string> => new Set(text.match(/[\p{L}\d_]+/gu));
  const [before, after] = [wordsOf(generated.specs.full ?? ''), wordsOf(full)];
  const names = generated.task.removed.flatMap(({ name, interface: isRequired }) => {
    const own = name.split('.').at(-1) ?? name;
    // A constructor or an operator can be asked for without its name.
    return isRequired && /^\p{L}/u.test(own) && before.has(own) && !after.has(own) ? name : [];
  });
  const covered = (some: readonly Fact[]): Set<string> =>
    new Set(some.flatMap((fact) => (isFraming(fact) ? [] : fact.tests)));
  const still = covered(facts);
  return { names, tests: [...covered(generated.facts)].filter((test) => !still.has(test)) };
}

function describeLosses({ names, tests }: Losses): string | undefined {
  if (names.length > 0) return `the revision does not name ${inWords(names, 3)}, which a solution must have`;
  if (tests.length > 0) return `the revision has no fact on the behaviour in ${inWords(tests, 2)}`;
  return undefined;
}
