import { INTERFACE_HEADING } from './fact.js';

const FENCE = /^ {0,3}(`{3,}(?!.*`)|~{3,})/;

/** A statement without its section of signatures. A line inside a code fence is never a heading. */
export function withoutInterface(statement: string): string {
  let fence: string | undefined;
  let isDropped = false;
  let kept = '';
  for (const line of statement.split(/(?<=\n)/)) {
    const marks = FENCE.exec(line)?.[1];
    if (fence === undefined) {
      fence = marks;
      if (/^##? /.test(line)) isDropped = line.trimEnd() === INTERFACE_HEADING;
    } else if (marks?.startsWith(fence) && line.trim() === marks) {
      fence = undefined;
    }
    if (!isDropped) kept += line;
  }
  return isDropped ? `${kept.trimEnd()}\n` : kept;
}
