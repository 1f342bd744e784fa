import type { Example } from '../../../extractors/seam/observation.js';

/** A comparison that is answered with a yes or a no reads as a test, and counts as this many characters more. */
const VERDICT = /^>>> .*( == | != | [<>]=? | and |isinstance\().*\n(True|False)$/gm;
const VERDICT_LENGTH = 200;
/** A command that prints nothing, and after which nothing is looked at. */
const SILENT = /^\$ .*\n```$(?!\n)/m;
/** What a test needs and a user would never write: a patch, a look at a private name, or a printed check. */
const SCAFFOLDING =
  /\bmonkeypatch\.|(?<![\w.])(mock(er)?\.)?patch(\.\w+)?\(|Mock\(|\.call_(args|count)|\w\._[a-z]|print\(repr\(/;
const INPUT = /^(>>>|\.\.\.) .*\n/gm;
const WORD = /[\p{L}\d]+/gu;
const EMPTY_ANSWERS = /^```\w+\n((\{\}|\[\]|\(\)|''|None|True|False|0)\n)+```$/;
const ASIDE = 4;
const UNTIDY = 2;
const ECHO = 1.25;

/** How hard an example is to read. A test of something else runs the feature's lines, and shows little of what they do. */
export function costOf(example: Example, isAside: boolean): number {
  const { transcript, setUp } = example;
  const definitions = setUp.filter((code) => code.includes('\n')).join('');
  const length =
    transcript.length + definitions.length + VERDICT_LENGTH * (transcript.match(VERDICT)?.length ?? 0);
  const factors = [
    isAside || SILENT.test(transcript) ? ASIDE : 1,
    isTidy(example) ? 1 : UNTIDY,
    saysLittle(example) ? UNTIDY : 1,
    isEcho(example) ? ECHO : 1,
  ];
  return factors.reduce((cost, factor) => cost * factor, Math.sqrt(length));
}

/** It has no scaffolding, and few requests or commands that have nothing to do with the feature. */
export function isTidy({ transcript, given = '', asides = 0 }: Example): boolean {
  return !SCAFFOLDING.test(given + transcript) && asides <= 2;
}

export function saysLittle(example: Example): boolean {
  return EMPTY_ANSWERS.test(answersOf(example));
}

/** Its answers have no word that its inputs lack. */
function isEcho(example: Example): boolean {
  const inputs = new Set(example.transcript.match(INPUT)?.join().match(WORD));
  return (
    example.steps > 0 &&
    (
      answersOf(example)
        .replace(/^```.*/, '')
        .match(WORD) ?? []
    ).every((word) => inputs.has(word))
  );
}

export function answersOf({ transcript }: Example): string {
  return transcript.replace(INPUT, '');
}
