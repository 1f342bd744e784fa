import { MachineError } from '../../../base/errors.js';
import type { CommandResult } from '../../../runtime/runtime.js';
export function succeeded(result: CommandResult): boolean {
  return result.status === 'exited' && result.exitCode === 0;
}

/** For a command of our own, whose failure says nothing about the repository. */
export function requireSuccess(result: CommandResult, problem: string): void {
  if (!succeeded(result)) throw new MachineError(`${problem}: ${result.output.trim().split('\n').at(-1)}`);
}
