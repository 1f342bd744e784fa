/** As the server or the agent counts them. An answer from the cache costs none. */
export interface Tokens {
  input: number;
  output: number;
}

export const NO_TOKENS: Tokens = { input: 0, output: 0 };

export function addTokens(a: Tokens, b: Tokens): Tokens {
  return { input: a.input + b.input, output: a.output + b.output };
}

export function describeTokens({ input, output }: Tokens): string {
  return `${input.toLocaleString('en')} input and ${output.toLocaleString('en')} output tokens`;
}
