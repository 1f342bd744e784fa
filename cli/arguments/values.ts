import { InvalidArgumentError } from 'commander';

/** Node's timers overflow at 2^31 milliseconds, a little beyond this. */
const MAX_SECONDS = 2_000_000;

export function wholeNumber(least: number): (value: string) => number {
  return (value) => {
    const number = Number(value);
    if (/^\d+$/.test(value) && Number.isSafeInteger(number) && number >= least) return number;
    throw new InvalidArgumentError(`Give a whole number, ${least} or more.`);
  };
}

export function seconds(value: string): number {
  const number = Number(value);
  if (/^\d*\.?\d+$/.test(value) && number > 0 && number <= MAX_SECONDS) return number;
  throw new InvalidArgumentError(`Give a number of seconds, above 0 and at most ${MAX_SECONDS}.`);
}

export function level(value: string): 1 | 2 {
  if (value === '1') return 1;
  if (value === '2') return 2;
  throw new InvalidArgumentError('Give 1 or 2.');
}

export function levels(value: string): (1 | 2)[] {
  return value.split(',').map((each) => level(each.trim()));
}

/** An unset shell variable would otherwise mean the current folder, or a prefix of every id. */
export function text(value: string): string {
  if (value.trim() === '') throw new InvalidArgumentError('It cannot be empty.');
  return value;
}

/** For a flag that may be repeated. */
export function texts(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, text(value)];
}

export function day(value: string): string {
  // A day that does not exist, such as 30 February, comes back as another.
  if (new Date(value).toJSON()?.slice(0, 10) === value) return value;
  throw new InvalidArgumentError('Give a day as YYYY-MM-DD.');
}
