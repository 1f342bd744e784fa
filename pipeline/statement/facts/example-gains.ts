import { unique } from '../../../base/collections.js';
import { oncePer } from '../../../base/once-per.js';
import { countFunctions, functionOfTest } from '../../../dataset/schema/test-id.js';
import type { Example, LineKey } from '../../../extractors/seam/observation.js';
import { jumpsOf } from '../evidence/branches.js';
import { checkedChoices } from '../evidence/choices.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { usedIn } from '../evidence/example-uses.js';
import { optionsTyped, statusesIn } from '../evidence/exchanges.js';
import { isAboutFeature } from '../evidence/test-subjects.js';
import { saysLittle } from './example-cost.js';

/** A choice that so few tests check is what those tests are about. */
const FEW_TESTS = 2;

/** What an example would show. Each is a list of keys, so that nothing is counted twice. */
export interface Gains {
  /** The parts of the interface that it uses itself. */
  uses: string[];
  /** Those, and their lines if it answers with more than a yes, a no or nothing. */
  introduces: string[];
  /** Without those of a well documented function, if it only passes through them. */
  lines: LineKey[];
  /** Those that tests check. Texts that are treated alike count as one. */
  choices: string[];
  /** Not every example is tried with every choice. These are checked by its test and few others. */
  likelyChoices: string[];
  /** The lines that it skips, the options that it gives, where it gives other keywords, and the statuses that it gets. */
  cases: string[];
}

export function gainsFinder(
  evidence: FeatureEvidence,
  documented: ReadonlySet<LineKey>,
): (example: Example) => Gains {
  const { graph, named } = evidence;
  const choices = checkedChoices(evidence).map((choice) => ({
    ...choice,
    key: choice.alternatives?.length ? choice.alternatives.join() : choice.id,
  }));
  const parameters = new Set(named.flatMap(({ id }) => graph.codebase.internals(id).parameters));
  const spreading = evidence.seen('call').filter(({ keywords }) => keywords.length > 0);
  const onTopic = new Set(
    [...evidence.tests.keys()].filter((test) => isAboutFeature(evidence, test)).map(({ id }) => id),
  );
  return oncePer((example: Example): Gains => {
    const { test, lines, reveals, transcript, options } = example;
    const uses = usedIn(evidence, example).map(({ id }) => id);
    const given = unique(transcript.match(/\w+(?==[^=])/g) ?? []).filter((name) => parameters.has(name));
    const isChecking = (tests: readonly string[]): boolean =>
      countFunctions(tests) <= FEW_TESTS && tests.map(functionOfTest).includes(test);
    return {
      uses,
      introduces: [
        ...uses,
        ...(uses.length === 0 || saysLittle(example) ? [] : lines.map((line) => `${line} value`)),
      ],
      lines: onTopic.has(test) && uses.length > 0 ? lines : lines.filter((line) => !documented.has(line)),
      choices: unique(choices.flatMap(({ id, key }) => (reveals.includes(id) ? key : []))),
      likelyChoices: unique(choices.flatMap(({ key, tests }) => (isChecking(tests) ? key : []))),
      cases: [
        ...jumpsOf(lines),
        ...spreading.flatMap((call) =>
          functionOfTest(call.test) === test && call.keywords.some((name) => transcript.includes(`${name}=`))
            ? `**${call.at}`
            : [],
        ),
        ...(options ?? given).map((name) => `${name}=`),
        ...optionsTyped(transcript),
        ...statusesIn(transcript),
      ],
    };
  });
}
