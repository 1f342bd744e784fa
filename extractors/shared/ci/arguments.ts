/** A tool's command line. */
export interface ParsedArguments {
  options: [name: string, value: string | undefined][];
  positionals: string[];
}

/**
 * Every option takes a value, unless it matches `flags`. An unknown flag may thus swallow an argument, but a value
 * is never mistaken for one. With `stopEarly`, options end at the first argument, as in `env NAME=1 command -x`.
 */
export function readArguments(words: readonly string[], flags: RegExp, stopEarly = false): ParsedArguments {
  const found: ParsedArguments = { options: [], positionals: [] };
  const rest = [...words];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const [, name, joined] = /^(--[^=]+)=(.*)$/s.exec(word) ?? /^(-[A-Za-z])(.+)$/s.exec(word) ?? [];
    if (word === '--') found.positionals.push(...rest.splice(0));
    else if (!word.startsWith('-')) found.positionals.push(word, ...(stopEarly ? rest.splice(0) : []));
    else if (flags.test(word)) found.options.push([word, undefined]);
    // Letters in a row, as in `-Ur`.
    else if (name && flags.test(name) && !name.startsWith('--')) rest.unshift(`-${joined}`);
    else if (name) found.options.push([name, joined]);
    else found.options.push([word, rest[0]?.startsWith('-') ? undefined : rest.shift()]);
  }
  return found;
}

export function valuesOf({ options }: ParsedArguments, ...names: string[]): string[] {
  return options.flatMap(([name, value]) => (names.includes(name) && value !== undefined ? value : []));
}

export function hasOption({ options }: ParsedArguments, ...names: string[]): boolean {
  return options.some(([name]) => names.includes(name));
}
