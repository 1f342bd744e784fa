import type { Node } from 'oxc-parser';

export type Addition = [offset: number, text: string];

interface Insertion {
  at: number;
  text: string;
  /** Breaks ties. What closes comes before what opens, and the innermost closes first. */
  rank: number;
}

/** Adds code to a file and moves none of its lines. Outer code must be given before inner code. */
export class Insertions {
  readonly #all: Insertion[] = [];

  insert(at: number, text: string): void {
    this.#all.push({ at, text, rank: this.#all.length + 1 });
  }

  wrap({ start, end }: Pick<Node, 'start' | 'end'>, opening: string, closing: string): void {
    this.insert(start, opening);
    this.#all.push({ at: end, text: closing, rank: -this.#all.length });
  }

  inOrder(): Addition[] {
    return this.#all.toSorted((a, b) => a.at - b.at || a.rank - b.rank).map(({ at, text }) => [at, text]);
  }
}

export function applyAdditions(source: string, additions: readonly Addition[]): string {
  let [result, done] = ['', 0];
  for (const [at, text] of additions) {
    result += source.slice(done, at) + text;
    done = at;
  }
  return result + source.slice(done);
}
