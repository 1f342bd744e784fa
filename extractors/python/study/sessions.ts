import { groupBy, unique } from '../../../base/collections.js';
import { codeBlock } from '../../../base/markdown.js';
import type { Example } from '../../seam/observation.js';
import { withPrompts } from '../settings/shared-set-up.js';

/** One input of an interactive session, and what Python printed. */
export interface SessionStep {
  kind: string;
  code: string;
  output: string;
  lines: string[];
}

/** A longer answer is a test's whole expected output, and no example. */
const MAX_OUTPUT = 800;
const MAX_VERDICTS = 3;
const MIN_SHARING = 4;
/** What two runs within a second may agree on, and a run on another day or machine would not. */
const UNSTABLE_CODE = /\b(now|utcnow|today|time|getpid|gethostname|random|uuid[14])\b[(.]/;
/** What a race against the clock gives depends on how busy the machine is. */
const SHORT_WAIT = /(sleep|delay|interval|timeout)\w*[=(]0?\.\d/;
const DEFINITION = /^(?:class|def|async def) (\w+)|^([\w.]+) = /m;
const PRINTED_CHECK = /(?<=^ {4})print\(repr\((.*)\)\)$/gm;
const IS_BOOLEAN = /^([\w.]+(?:[([].*[)\]][\w.]*)?) is (True|False)$/;
/** It stands in for pytest's fixture, which needs no introduction. */
const TMP_PATH = 'tmp_path = Path(mkdtemp())';
const IMPORT = /^(?:from (\S+) )?import (.*)$/;

/** Each start of a session that ends in an answer, shortest first. */
export function openings(steps: readonly SessionStep[]): SessionStep[][] {
  return steps.flatMap(({ output }, index) => (output ? [steps.slice(0, index + 1)] : []));
}

export function isShowable({ code, output }: SessionStep): boolean {
  // Nobody can tell which check of a loop each of them answers.
  const verdicts = output.match(/^(True|False)$/gm) ?? [];
  return (
    output.length <= MAX_OUTPUT && verdicts.length <= MAX_VERDICTS && isSteady(code) && !hasFrames(output)
  );
}

/** A printed traceback has lines of code, which another solution would not. */
export function hasFrames(output: string): boolean {
  return /^ +File ".*", line \d+/m.test(output);
}

/** Whether an answer is an error of another type than those which the tests met. */
export function isStrayError(output: string, met: ReadonlySet<string>): boolean {
  const [, type] = /^Traceback .*\n {2}\.{3}\n(?:[\w.<>]*\.)?(\w+)/m.exec(output) ?? [];
  return type !== undefined && !met.has(type);
}

export function isSteady(code: string): boolean {
  return !UNSTABLE_CODE.test(code) && !racesClock(code);
}

export function racesClock(code: string): boolean {
  return SHORT_WAIT.test(code);
}

/** What several tests define alike, and the other steps that most of them take, as a fixture's. Examples can share them. */
export function commonDefinitions(
  sessions: readonly { test: string; steps: readonly SessionStep[] }[],
): Set<string> {
  const all = sessions.flatMap(({ test, steps }) =>
    steps.map(({ code, lines, output }) => {
      const [, defined, made] = DEFINITION.exec(code) ?? [];
      // An object of the feature's is what its example is about.
      return { test, code, name: defined ?? made, isOwn: !defined && (lines.length > 0 || output !== '') };
    }),
  );
  const countTests = (some: readonly { test: string }[]): number =>
    unique(some.map(({ test }) => test)).length;
  const most = Math.max(MIN_SHARING, countTests(all) / 2);
  const common = [...groupBy(all, ({ code }) => code)].filter(
    ([, group]) => !group.some(({ isOwn }) => isOwn) && countTests(group) >= (group[0].name ? 2 : most),
  );
  return new Set(common.map(([code]) => code));
}

export function toExample(
  steps: readonly SessionStep[],
  common: ReadonlySet<string>,
): Pick<Example, 'setUp' | 'fixtures' | 'transcript' | 'steps' | 'lines'> {
  const imports = steps.flatMap(({ code }) => (IMPORT.test(code) ? setUpOf(code) : []));
  // Beside the feature's own errors, a test may go through those of its siblings.
  const hasOwnError = steps.some(({ kind, lines }) => kind === 'raise' && lines.length > 0);
  const isAside = ({ kind, lines }: SessionStep): boolean =>
    hasOwnError && kind === 'raise' && lines.length === 0;
  const others = steps.filter((step) => !IMPORT.test(step.code) && step.code !== TMP_PATH && !isAside(step));
  // A shared step is taken only once.
  const first = others.findIndex(
    ({ code }, place) => !common.has(code) || others.findIndex((other) => other.code === code) < place,
  );
  const rest = others.slice(first).map(asPlainQuestion).map(withAnswersInPlace);
  return {
    setUp: [...imports, ...others.slice(0, first).map(({ code }) => code)],
    ...(steps.some(({ code }) => code === TMP_PATH) && { fixtures: ['tmp_path'] }),
    steps: rest.length,
    transcript: codeBlock(transcribe(rest), 'pycon'),
    lines: unique(steps.flatMap(({ lines }) => lines)),
  };
}

/** A statement as examples share it. An import is taken apart, so that each name comes once. */
export function setUpOf(code: string): string[] {
  const [, module, names] = IMPORT.exec(code) ?? [];
  return names?.split(', ').map((name) => `${module ? `from ${module} ` : ''}import ${name}`) ?? [code];
}

export type Answered = Pick<SessionStep, 'code' | 'output'>;

/** `done is True` answers `True` just where `done` does. */
export function asPlainQuestion(step: Answered): Answered {
  const [, code, output] = IS_BOOLEAN.exec(step.code) ?? [];
  return code && output && step.output === 'True' ? { ...step, code, output } : step;
}

/** Within a `with`, each answer stands beside its question. After the block, nobody could tell which is which. */
export function withAnswersInPlace(step: Answered): Answered {
  const answers = step.output.split('\n');
  const isPaired = step.code.match(PRINTED_CHECK)?.length === answers.length && step.output !== '';
  if (!isPaired || !/^(async )?with /.test(step.code)) return step;
  const code = step.code.replace(PRINTED_CHECK, (_, question) => `${question}  # gives ${answers.shift()}`);
  return { ...step, code: withVisibleControls(code), output: '' };
}

export function transcribe(steps: readonly Answered[]): string {
  const shown = steps.map(({ code, output }) => {
    const prompted = withPrompts(code);
    return output ? `${prompted}\n${withVisibleControls(output)}` : prompted;
  });
  return shown.join('\n');
}

export function withVisibleControls(text: string): string {
  return text
    .replaceAll('\r', '\\r')
    .replace(/[^\P{Cc}\n\t]/gu, (mark) => `\\x${mark.charCodeAt(0).toString(16).padStart(2, '0')}`);
}
