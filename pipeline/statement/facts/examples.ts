import { groupBy, unique } from '../../../base/collections.js';
import { joinBlocks } from '../../../base/markdown.js';
import { functionOfTest } from '../../../dataset/schema/test-id.js';
import type { Example } from '../../../extractors/seam/observation.js';
import type { Node } from '../../graph/graph.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { usedIn } from '../evidence/example-uses.js';
import { captionOf, reachesPoint } from './captions.js';
import { type Draft, topicOf } from './draft.js';
import { isTidy } from './example-cost.js';
import { setUpFacts, withOwnSetUp } from './example-set-up.js';
import { subjectOfExample } from './example-subject.js';
import { capitalised } from './grammar.js';

/** A call and its answer in this many characters read as one row of a table. */
const MAX_ROW = 240;
const ANSWERED_CALL = /^>>> [\w.]+\(.*\n(?!>>>|\.\.\. )/gm;
const ONE_FAILURE = /^```console\n\$ .*\n((?!\$ ).*\n)*\$ echo \$\?\n\d+\n```$/;
const ONE_SILENT = /^```console\n\$ .*\n```$/;
const FAILS = /^```\w+\n((>>>|\.\.\.) .*\n)+Traceback /;
const AFTER_SET_UP = /(?<=\n```\n\n)```(http|console)\n[\s\S]*/;
const ONE_BLOCK = /^```\w+\n((?!```).*\n)*```$/;

/**
 * The examples, each under the definition that it shows, and short ones together. Each is led in by the requirement of
 * the test that it was made from, or else by the name of its case. The other requirements come first.
 */
export function withExamples(
  evidence: FeatureEvidence,
  requirements: readonly Draft[],
  chosen: readonly Example[],
): Draft[] {
  const examples = withOwnSetUp(evidence, chosen).map((example) => {
    const others = chosen.filter(({ test }) => test !== example.test);
    const subject = subjectOfExample(evidence, example, others);
    const requirement = reachesPoint(evidence, example)
      ? requirements.find(({ tests }) => tests.map(functionOfTest).includes(example.test))
      : undefined;
    return {
      ...example,
      subject,
      requirement,
      isDirect: usedIn(evidence, example).length > 0,
      caption: captionOf(evidence, example, { subject, requirement, others }),
    };
  });
  const ofTest = groupBy(examples, ({ test }) => test);
  const standsAlone = (each: (typeof examples)[number]): boolean =>
    each.caption !== undefined &&
    (each.requirement !== undefined || each.steps > 1 || (ofTest.get(each.test)?.length ?? 0) > 1);
  const blocks = groupBy(examples, (each) =>
    isRows(each)
      ? `${each.subject.id} ${each.isFresh} ${each.isDirect} ${each.steps === 0} ${standsAlone(each) && each.test} ${each.given}`
      : `${each.subject.id} ${each.isFresh} ${each.test} ${each.given && each.given + each.transcript}`,
  );

  const sessions = [...blocks.values()].map((block, place, all) => {
    const [{ subject, given, test, caption, requirement }] = block;
    const session = sessionFact(evidence, subject, block);
    const own = block.every((each) => each.test === test) ? caption : undefined;
    const [previous] = all[place - 1] ?? [];
    const isAgain = own !== undefined && previous?.test === test && previous.subject === subject;
    const condition = block.length > 1 ? given?.replace(/^after/, 'each after') : given;
    const words = isAgain
      ? leadIn('Likewise', previous.given === given ? undefined : condition, true)
      : leadIn(own, condition, !requirement);
    const shows = [...(session.shows ?? []), ...((own && requirement?.shows) || [])];
    return { draft: { ...session, shows }, words, block, lead: own && requirement };
  });
  const rank = ({ block: [first], words }: (typeof sessions)[number]): number =>
    2 * Number(!first.isDirect || !isTidy(first) || FAILS.test(first.transcript)) + Number(words !== '');
  const ordered = sessions
    .sort((a, b) => rank(a) - rank(b))
    .map(({ draft, words }, place, all) => {
      // After a caption, one without would seem to fall under it.
      const previous = all.slice(0, place).findLast((each) => each.draft.topic === draft.topic);
      const lead = words || (previous?.words ? 'In another case' : '');
      return lead ? { ...draft, text: `${lead}:\n\n${draft.text}` } : draft;
    });
  const left = requirements.filter(
    (each) => !each.isOnlyCaption && !sessions.some(({ lead }) => lead === each),
  );
  return [...left, ...setUpFacts(evidence, examples), ...withSameAnswersTogether(ordered)];
}

/** An example that ends as an earlier one of its topic does follows that one, and says so. */
function withSameAnswersTogether(drafts: readonly Draft[]): Draft[] {
  const endingOf = ({ text }: Draft): string | undefined => AFTER_SET_UP.exec(text)?.[0];
  const groups = groupBy(drafts, (draft) =>
    endingOf(draft) ? `${draft.topic} ${draft.isSample} ${endingOf(draft)}` : draft,
  );
  return [...groups.values()].map((same) => ({
    ...same[0],
    text: same
      .map(({ text }, place) =>
        place > 0 ? text.replace(AFTER_SET_UP, 'The answers are then the same as above.') : text,
      )
      .join('\n\n'),
    symbols: unique(same.flatMap(({ symbols }) => symbols)),
    tests: unique(same.flatMap(({ tests }) => tests)),
    shows: same.flatMap(({ shows = [] }) => shows),
  }));
}

/** A label goes on with its condition, and a sentence ends before it. */
function leadIn(caption: string | undefined, given: string | undefined, isLabel: boolean): string {
  if (!caption || !given) return caption ?? capitalised(given ?? '');
  return isLabel ? `${caption}, ${given}` : `${caption}. ${capitalised(given)}`;
}

function sessionFact(evidence: FeatureEvidence, subject: Node, block: readonly Example[]): Draft {
  const { graph, tests, named } = evidence;
  const sources = unique(block.flatMap(({ test }) => graph.tests.get(test) ?? []));
  const transcripts = block.map(({ transcript }) => transcript);
  const text = block.every(isRows) ? joinBlocks(transcripts) : transcripts.join('\n\n');
  const words = new Set(text.match(/[\p{L}\d_]+/gu));
  const shown = named.filter(
    (node) => words.has(node.ownName) || (!node.implicit && sources.some(({ ran }) => ran.has(node))),
  );
  return {
    ...{ kind: 'example', text, level: 'detail', section: 'behaviour', topic: topicOf(evidence, subject) },
    symbols: unique([subject, ...shown].map(({ name }) => name)),
    tests: sources.flatMap((source) => tests.get(source) ?? []),
    shows: block.flatMap(({ lines, reveals }) => [...lines, ...reveals]),
    isSample: block.some(({ isFresh }) => !isFresh),
  };
}

/** Calls that set nothing up, and commands that fail or print nothing, can stand beside any others. */
function isRows({ steps, given, transcript }: Example): boolean {
  if (!ONE_BLOCK.test(transcript) || (given && steps !== 1)) return false;
  if (steps === 0) return ONE_FAILURE.test(transcript) || ONE_SILENT.test(transcript);
  const isStateless = steps === 1 || transcript.match(ANSWERED_CALL)?.length === steps;
  return isStateless && transcript.length <= MAX_ROW * steps;
}
