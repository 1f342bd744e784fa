import { MachineError } from '../../../base/errors.js';
import type { CommandResult, Sandbox } from '../../../runtime/runtime.js';

/** The folder of a sandbox that holds the plan, the program that carries it out, and the servers' data. */
export const SERVICES_FOLDER = 'services';

const SERVICE_FAILED = 97;

/** `control/control.py` lists the actions. */
export function controlCommand({ root, prefix }: Sandbox, action: string, ...args: string[]): string[] {
  const folder = `${root}/${SERVICES_FOLDER}`;
  return [`${prefix}/bin/python`, '-ESB', `${folder}/control.py`, action, folder, ...args];
}

/** A server that cannot start says nothing about the code under test. */
export function checkServers(result: CommandResult): CommandResult {
  if (result.status !== 'exited' || result.exitCode !== SERVICE_FAILED) return result;
  const cause = /(?:^|\n)ServiceError: (.*)\n*$/.exec(result.output)?.[1];
  if (cause) throw new MachineError(cause);
  return result;
}

export function succeeded(result: CommandResult): boolean {
  return result.status === 'exited' && result.exitCode === 0;
}
