import type { Fault } from '../../seam/grading.js';
import type { Problem } from '../../seam/test-run.js';

const NOT_FOUND =
  /Cannot find (module|package)|Failed to (load url|resolve import)|does not provide an export|Named export|^\(0 ?, .*\) is not a|^(__v\w+\.)?[\w$]+ is not a (function|constructor)/;
const FATAL = /Transform failed|Parse failure|process\.exit|Maximum call stack/;
const BAD_CALL = /is not (a function|a constructor|iterable)|cannot be invoked without 'new'/;

export function faultOf({ type, message }: Problem): Fault {
  if (type === 'AssertionError') return 'wrong-result';
  if (type === 'ReferenceError' || NOT_FOUND.test(message)) return 'unresolved-name';
  if (type === 'Crash' || type === 'SyntaxError' || FATAL.test(message)) return 'crash';
  return type === 'TypeError' && BAD_CALL.test(message) ? 'wrong-signature' : 'wrong-result';
}
