import { groupBy, unique } from '../../../base/collections.js';
import { codeBlock } from '../../../base/markdown.js';
import type { Example } from '../../seam/observation.js';

/** One input of an interactive session, and what Python printed. */
export interface SessionStep {
  kind: string;
  code: string;
  output: string;
  lines: string[];
}

/** A longer answer is a test's whole expected output, and no example. */
const MAX_OUTPUT = 800;
/** What two runs within a second may agree on, and a run on another day or machine would not. */
const UNSTABLE_CODE = /\b(now|utcnow|today|time|getpid|gethostname|random|uuid[14])\b[(.]/;
const IMPORT = /^(?:from (\S+) )?import (.*)$/;

/** Each start of a session that ends in an answer, shortest first. */
export function openings(steps: readonly SessionStep[]): SessionStep[][] {
  return steps.flatMap(({ output }, index) => (output ? [steps.slice(0, index + 1)] : []));
}

export function isShowable({ code, output }: SessionStep): boolean {
  return output.length <= MAX_OUTPUT && !UNSTABLE_CODE.test(code);
}

export function toExample(steps: readonly SessionStep[]): Pick<Example, 'imports' | 'transcript' | 'lines'> {
  const imports = steps.flatMap(({ code }) => {
    const [, module, names] = IMPORT.exec(code) ?? [];
    return names?.split(', ').map((name) => `${module ? `from ${module} ` : ''}import ${name}`) ?? [];
  });
  const rest = steps.filter(({ code }) => !IMPORT.test(code));
  return {
    imports,
    transcript: codeBlock(transcribe(rest), 'pycon'),
    lines: unique(steps.flatMap(({ lines }) => lines)),
  };
}

export function showImports(imports: readonly string[]): string {
  const byModule = groupBy(imports.toSorted(), (line) => /^from \S+ import (?!\*)/.exec(line)?.[0] ?? line);
  const lines = [...byModule].map(
    ([start, group]) => start + group.map((line) => line.slice(start.length)).join(', '),
  );
  return codeBlock(lines.map((line) => `>>> ${line}`).join('\n'), 'pycon');
}

export function transcribe(steps: readonly SessionStep[]): string {
  const shown = steps.map(({ code, output }) => {
    const prompted = `>>> ${code.replace(/\n+/g, '\n').replaceAll('\n', '\n... ')}`;
    return output ? `${prompted}\n${output.replace(/[^\P{Cc}\n\t]/gu, escapeControl)}` : prompted;
  });
  return shown.join('\n');
}

function escapeControl(character: string): string {
  return `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`;
}
