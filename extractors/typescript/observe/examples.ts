import { groupBy, unique } from '../../../base/collections.js';
import { codeBlock } from '../../../base/markdown.js';
import type { Example, LineKey } from '../../seam/observation.js';
import type { Answer } from '../probe/protocol/observations.js';
import type { Script } from './scripts.js';
import type { Step } from './steps.js';

const WIDTH = 100;
const MANY_LINES = 3;

/** A script with its answers, one for each step. */
export interface Session {
  script: Script;
  answers: readonly Answer[];
  isFresh: boolean;
}

function showsAnything({ value, error, logged }: Answer): boolean {
  return value !== '' || error !== '' || logged.length > 0;
}

/** Its steps as far as `holds` is true of them, and no further than the last that shows something. */
export function cutShort(session: Session, holds: (text: string, place: number) => boolean): Session {
  const { script, answers } = session;
  const wrong = script.steps.findIndex(
    (step, place) => !answers[place] || !holds(transcribe(step, answers[place]), place),
  );
  const end = answers.slice(0, wrong < 0 ? undefined : wrong).findLastIndex(showsAnything) + 1;
  const steps = script.steps.slice(0, end);
  const imports = script.imports.filter(({ name }) => steps.some(({ reads }) => reads.has(name)));
  return { ...session, script: { ...script, steps, imports }, answers: answers.slice(0, end) };
}

export function transcribe({ code }: Step, { value, error, logged }: Answer): string {
  const statement =
    /^((function|async function|class|enum|if|for|while|try)\b|\{)/.test(code) && code.endsWith('}')
      ? code
      : `${code};`;
  const notes = [
    ...logged.map((each) => `logs ${each}`),
    value && `=> ${byLines(value)}`,
    error && `throws ${error}`,
  ].filter(Boolean);
  const comments = notes.flatMap((note) => note.split(/\r?\n/)).map((line) => `// ${line}`.trimEnd());
  const isShort = comments.length === 1 && `${statement} ${comments[0]}`.length <= WIDTH;
  return [statement, ...comments].join(isShort ? ' ' : '\n');
}

/** A text of many lines gets one for each, as Node.js prints it, so that its layout can be seen. */
function byLines(value: string): string {
  const [, mark, text = ''] = /^(['"])(.*)\1$/.exec(value) ?? [];
  const lines = text.match(/(?:\\[^n]|[^\\])*\\n|.+/g) ?? [];
  return lines.length < MANY_LINES ? value : lines.map((line) => mark + line + mark).join(' +\n   ');
}

export function toExamples(
  sessions: readonly Session[],
  linesOf: (probes: number[]) => LineKey[],
): Example[] {
  const common = commonHelpers(sessions.map(({ script }) => script));
  const imported = new Map<string, string>();
  const originals = groupBy(
    sessions.filter(({ isFresh }) => !isFresh),
    ({ script }) => script.test,
  );
  return sessions.flatMap(({ script, answers, isFresh }) => {
    const lines = linesOf(answers.flatMap(({ probes }) => probes));
    // The examples of a statement share their imports, so a name can have only one meaning.
    if (
      lines.length === 0 ||
      script.imports.some(({ name, shown }) => (imported.get(name) ?? shown) !== shown)
    )
      return [];
    for (const { name, shown } of script.imports) imported.set(name, shown);
    const texts = script.steps.flatMap((step, place) => {
      const answer = answers[place];
      return answer ? { text: transcribe(step, answer), isCommon: common.has(step.code) } : [];
    });
    const own = texts.filter(({ isCommon }) => !isCommon).map(({ text }) => text);
    return {
      ...{ test: script.test, isFresh, lines, reveals: [], steps: own.length },
      isOneOfMany: (originals.get(script.test)?.length ?? 0) > 1,
      setUp: [
        ...script.imports.map(({ shown }) => shown),
        ...texts.flatMap(({ text, isCommon }) => (isCommon ? text : [])),
      ],
      transcript: codeBlock(own.join('\n'), 'ts'),
    };
  });
}

/** The code of the functions that several tests use, where the name means nothing else and needs no test's variable. */
function commonHelpers(scripts: readonly Script[]): Set<string> {
  const uses = scripts.flatMap(({ test, steps }) => {
    const local = new Set(steps.flatMap(({ declares }) => declares));
    return steps.flatMap(({ kind, code, declares, reads, logs }) => {
      const standsAlone = kind === 'function' && !logs && ![...reads].some((name) => local.has(name));
      return declares.map((name) => ({ name, test, code, standsAlone }));
    });
  });
  const common = [...groupBy(uses, ({ name }) => name).values()].filter(
    (group) =>
      group.every(({ code, standsAlone }) => standsAlone && code === group[0].code) &&
      unique(group.map(({ test }) => test)).length > 1,
  );
  return new Set(common.map(([{ code }]) => code));
}
