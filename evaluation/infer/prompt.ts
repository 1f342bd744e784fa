import { BUDGET } from '../oracle/answer.js';

export const ORACLE_COMMAND = 'ask-oracle';

/** The same for every agent. It points to the statement, which may be too long for an argument. */
export function promptFor(statement: string, hasOracle: boolean): string {
  return [
    `Read ${statement} in the current folder, and build what it asks for there. Hidden tests will check your work.`,
    hasOracle &&
      `Where it leaves something open, ask its author with the shell command: ${ORACLE_COMMAND} "QUESTION". ` +
        `You have ${BUDGET} questions. Ask one specific thing at a time, and name the function or class.`,
    'End your last message with the line "FINISHED: yes" if you built all of it, or else with "FINISHED: no".',
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** Null where the last line says neither. The prompt's own last line does not count, should it be echoed. */
export function claimOf(lastMessage: string | null): boolean | null {
  const word = /(?<!")\bFINISHED\W*(yes|no)\W*$/i.exec(lastMessage?.trim().split('\n').at(-1) ?? '')?.[1];
  return word === undefined ? null : word.toLowerCase() === 'yes';
}
