import type { Fault } from '../../seam/grading.js';
import type { Problem } from '../../seam/test-run.js';

const UNRESOLVED = /^(ImportError|ModuleNotFoundError|NameError)$/;
const FATAL = /^(Crash|SyntaxError|IndentationError|TabError|SystemExit|MemoryError)$/;
const BAD_CALL = /\(\) (takes|missing|got) |object is not callable|abstract (class|method)/;

export function faultOf({ type, message }: Problem): Fault {
  if (UNRESOLVED.test(type)) return 'unresolved-name';
  if (FATAL.test(type)) return 'crash';
  if (type === 'AttributeError')
    return /^(partially initialized )?module '/.test(message) ? 'unresolved-name' : 'wrong-signature';
  return type === 'TypeError' && BAD_CALL.test(message) ? 'wrong-signature' : 'wrong-result';
}
