import { GLOBALS } from '../../instrument/globals.js';
import { LineLog, toJson } from '../protocol/line-log.js';

/** Hidden from whatever looks for leaked globals, and fixed. */
export function defineGlobal(realm: object, name: string, value: unknown): void {
  if (!Object.hasOwn(realm, name)) Object.defineProperty(realm, name, { value });
}

/** Notes which probes run, and for which owner. `shared/runner/events.ts` says what an owner is. */
export class Recorder {
  readonly #log: LineLog;
  readonly #fresh = new Set<number>();
  /** By probe: the turn in which it last ran. A new turn starts with each change of owner. */
  readonly #lastTurn: number[] = [];
  #turn = 1;
  /** The current owner is the last. Those after the first are files that are being loaded. */
  #owners: string[];

  /** A process that may be killed at any time must be `eager`. */
  constructor(
    path: string,
    owner: string,
    private readonly isEager = false,
  ) {
    this.#log = new LineLog(path);
    this.#owners = [owner];
  }

  install(realm: object): void {
    const lastTurn = this.#lastTurn;
    defineGlobal(realm, GLOBALS.ran, (probe: number): void => {
      if (lastTurn[probe] === this.#turn) return;
      while (lastTurn.length < probe) lastTurn[lastTurn.length] = 0;
      lastTurn[probe] = this.#turn;
      this.#fresh.add(probe);
      if (this.isEager) this.flush();
    });
    defineGlobal(realm, GLOBALS.loading, (file?: string): void => {
      const owners = this.#owners;
      if (file !== undefined) this.#change([...owners, `import:${file}`]);
      else if (owners.length > 1) this.#change(owners.slice(0, -1));
    });
  }

  switchTo(owner: string): void {
    this.#change([owner]);
  }

  uses(owner: string, fixtures: string[]): void {
    this.#log.add(toJson({ owner, fixtures }));
  }

  flush(): void {
    if (this.#fresh.size === 0) return;
    this.#log.add(toJson({ owner: this.#owners.at(-1), probes: [...this.#fresh] }));
    this.#fresh.clear();
  }

  #change(owners: string[]): void {
    this.flush();
    this.#turn++;
    this.#owners = owners;
  }
}
