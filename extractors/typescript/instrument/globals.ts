/**
 * The functions that instrumented code calls. Jest lets the factory of a mock use no outer name, unless that starts
 * as a coverage counter's does.
 */
export const GLOBALS = {
  /** Takes the number of a probe. */
  ran: '__covRan',
  /** Takes a file's path as its top level starts, and nothing as that ends. */
  loading: '__covLoading',
  /** Takes the id of a call that may declare tests, and nothing after that call. */
  declaring: '__covDeclaring',
  canary: '__covCanary',
  observed: '__covObserved',
} as const;

/** An expression that does nothing where the function is missing, as in a child process or a browser. */
export function callIfDefined(name: string, ...args: (string | number)[]): string {
  return `typeof ${name}=="function"&&${name}(${args.map((each) => JSON.stringify(each)).join()})`;
}

/** What a probe stands for: a function, or the lines of a statement. */
export type Probe =
  { file: string; line: number; column: number; name: string } | { file: string; lines: number[] };
