import type { DefinitionId, Edge, EdgeKind } from '../../seam/codebase.js';

/** A name that more definitions share than this says nothing about which is meant. */
const MAX_GUESSES = 12;

/** Collects a graph's edges, each once. */
export class EdgeList {
  readonly #edges = new Map<string, Edge>();

  constructor(
    /** The source's members, by their own names. */
    private readonly members: (name: string) => readonly DefinitionId[],
    /** A member with one of these names more likely belongs to a built-in type than to the project. */
    private readonly builtIn: ReadonlySet<string>,
  ) {}

  get all(): Edge[] {
    return [...this.#edges.values()];
  }

  add(from: DefinitionId, to: DefinitionId, kind: EdgeKind, neededAtImport = false): void {
    if (from !== to)
      this.#edges.set([from, to, kind, neededAtImport].join('\0'), { from, to, kind, neededAtImport });
  }

  /** For members of an object whose class is not known. */
  guess(from: DefinitionId, names: readonly string[]): void {
    for (const name of names) {
      const matches = this.members(name);
      const kind = matches.length === 1 && !this.builtIn.has(name) ? 'names' : 'guesses';
      if (matches.length <= MAX_GUESSES) for (const match of matches) this.add(from, match, kind);
    }
  }
}
