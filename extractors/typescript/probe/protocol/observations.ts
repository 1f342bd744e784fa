/** The file of the output folder to which an observed run writes `Seen` events. */
export const OBSERVATIONS_FILE = 'observations';

/** What one step of a script gave. */
export interface Answer {
  /** The value of a question, or else empty. */
  value: string;
  /** As in `RangeError: too far`, or else empty. */
  error: string;
  logged: string[];
  probes: number[];
}

export type Seen =
  /** The values that one case of a table gave to these expressions, as code. */
  | { event: 'case'; test: string; values: Record<string, string> }
  | {
      event: 'error';
      test: string;
      /** Tells one error from another within its test. */
      serial: number;
      at: string;
      callee: string;
      arguments: string | null;
      type: string;
      message: string;
      origin: string | null;
      probes: number[];
    }
  /** A script's answers, up to the first that cannot be shown. */
  | { event: 'answers'; script: number; change: Change; answers: Answer[] };

/** Other words and numbers for a script's literals. The keys are in lower case. */
export type Change = Record<string, string>;

export const TOKEN = /(?<![A-Za-z\d\\%])(?:[A-Z]?[a-z]+|[A-Z]+|\d+)(?![A-Za-z\d])/g;

export function changeLiteral(value: string | number, change: Change): string | number {
  const changed = String(value).replace(TOKEN, (token) => {
    const other = Object.hasOwn(change, token.toLowerCase()) ? change[token.toLowerCase()] : undefined;
    if (other === undefined) return token;
    if (token === token.toUpperCase()) return other.toUpperCase();
    return /^[A-Z]/.test(token) ? other.charAt(0).toUpperCase() + other.slice(1) : other;
  });
  return typeof value === 'number' ? Number(changed) : changed;
}
