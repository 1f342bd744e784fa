import { inWords } from '../../base/markdown.js';
import { LANGUAGES } from '../../extractors/registry.js';
import { piecesOf } from '../gates/markdown-pieces.js';
import { isFraming } from '../revise/apply.js';
import type { Answer, Entry, WrittenFact } from './answer.js';
import { copyFinder } from './copied-examples.js';
import type { Material } from './material.js';

/** Something wrong with an answer. `index` is that of the fact at fault. */
export interface Fault {
  index?: number | undefined;
  message: string;
}

const LONGEST_TITLE = 100;
const TESTS_NAMED = 30;
const FENCE = /^ {0,3}(`{3,}(?!.*`)|~{3,})/;

/** What is wrong with an answer's form. The gates judge what it says. */
export function findFaults(answer: Answer, entries: readonly Entry[], material: Material): Fault[] {
  const findCopy = copyFinder(material);
  const ofFacts = answer.facts.flatMap((fact, index) => {
    const messages =
      'keep' in fact
        ? [!material.facts.some(({ id }) => id === fact.keep) && 'No generated fact has this id.']
        : faultsOfText(fact, material, findCopy);
    const unknown = fact.tests.filter(
      (test) => !material.tests.some(({ id, name }) => test === id || test === name),
    );
    if (unknown.length > 0) messages.push(`No graded test has the id ${inWords(unknown, TESTS_NAMED)}.`);
    return messages.flatMap((message) => (message ? { index, message } : []));
  });
  const given = entries.filter(({ index }) => index !== undefined);
  const early = given
    .filter(({ level, section }) => level === 'fuzzy-1' && section !== 'request')
    .map(({ index }) => ({ index, message: 'Only the request is at "fuzzy-1". Give this a later level.' }));
  const listed = new Set(given.flatMap((entry) => (isFraming(entry) ? [] : entry.tests)));
  const unlisted = material.tests
    .filter(({ needsFact, cases }) => needsFact && !cases.every((test) => listed.has(test)))
    .map(({ id, name }) => `${id} (${name})`);
  const ofWhole = [
    (answer.title === '' || answer.title.length > LONGEST_TITLE) &&
      `The title must have 1 to ${LONGEST_TITLE} characters.`,
    !given.some(({ level, section }) => level === 'fuzzy-1' && section === 'request') &&
      'No fact of the section "request" is at "fuzzy-1", so the vaguest version would ask for nothing.',
    unlisted.length > 0 &&
      `No fact outside the request lists ${inWords(unlisted, TESTS_NAMED)}. State what each demands, and list it there.`,
  ];
  return [...ofFacts, ...early, ...ofWhole.flatMap((message) => (message ? { message } : []))];
}

function faultsOfText(
  { text }: WrittenFact,
  { files }: Material,
  findCopy: ReturnType<typeof copyFinder>,
): (string | false | undefined)[] {
  const pieces = piecesOf(text, LANGUAGES[files.task.language].conventions);
  return [
    !/[\p{L}\d]/u.test(text) && 'It has no text.',
    /[^\P{Cc}\n\t]/u.test(text) && 'It has a control character. Spell it as an escape, in backticks.',
    findLayoutFault(text),
    pieces.some(({ kind }) => kind === 'session') &&
      'It has an interactive session, which nobody has run. Keep a recorded example instead.',
    findCopy(pieces),
  ];
}

/** Either would change the sections around the fact, by which the signatures are left out on request. */
function findLayoutFault(text: string): string | undefined {
  let fence: string | undefined;
  for (const line of text.split('\n')) {
    const marks = FENCE.exec(line)?.[1];
    if (fence === undefined && /^ {0,3}#+ /.test(line)) return 'It has a heading. Use "topic" for that.';
    if (fence === undefined) fence = marks;
    else if (marks?.startsWith(fence) && line.trim() === marks) fence = undefined;
  }
  return fence && 'It has a block of code that is never closed.';
}
