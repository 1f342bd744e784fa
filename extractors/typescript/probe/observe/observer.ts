import { createRequire } from 'node:module';
import { GLOBALS } from '../../instrument/globals.js';
import { LineLog, toJson } from '../protocol/line-log.js';
import type { Seen } from '../protocol/observations.js';
import { defineGlobal } from '../report/recorder.js';
import { replayAndVary, type Script } from './replay.js';
import { Trail } from './trail.js';
import { describeError, toCode } from './values.js';

const MAX_ERRORS_IN_TEST = 12;
const MAX_ARGUMENT = 120;

type Declare = (title: string, body: () => Promise<void>) => unknown;

interface Call {
  moment: number;
  /** Null for a getter. An item is missing where its parameter has no name. */
  given: unknown[] | null;
}

/** What the code that `observe/` adds to a project calls. */
class Observer {
  readonly trail = new Trail();
  readonly #origins = new WeakMap<object, string>();
  readonly #errors = new Map<string, unknown[]>();

  constructor(
    private readonly log: LineLog,
    private readonly currentTest: () => string | undefined,
    /** The runner's function that declares a test. */
    public declare: Declare,
  ) {}

  capture(expressions: Record<string, () => unknown>): void {
    const values = Object.entries(expressions).flatMap(([text, read]) => {
      try {
        const code = toCode(read());
        return code === undefined ? [] : [[text, code]];
      } catch {
        return [];
      }
    });
    this.#emit({ event: 'case', test: this.currentTest() ?? '', values: Object.fromEntries(values) });
  }

  enter(given: Call['given']): Call {
    return { moment: this.trail.now, given };
  }

  throwing(origin: string, error: unknown): unknown {
    if (Object(error) === error && !this.#origins.has(error as object))
      this.#origins.set(error as object, origin);
    return error;
  }

  /** An error leaves a function of the interface. */
  escaped({ moment, given }: Call, at: string, callee: string, error: unknown): void {
    const test = this.currentTest();
    if (test === undefined) return;
    const errors = this.#errors.get(test) ?? [];
    if (!errors.includes(error) && errors.length < MAX_ERRORS_IN_TEST) errors.push(error);
    this.#errors.set(test, errors);
    if (!errors.includes(error)) return;
    const codes = given && Array.from(given, (each, index) => (index in given ? argumentOf(each) : '...'));
    while (codes?.at(-1) === 'undefined') codes.pop();
    this.#emit({
      ...{ event: 'error', test, serial: errors.indexOf(error), at, callee, ...describeError(error) },
      arguments: codes?.join(', ') ?? null,
      origin: this.#origins.get(error as object) ?? null,
      probes: this.trail.since(moment),
    });
  }

  test(title: string, number: number, options: Record<string, string[]>, script: Script): void {
    this.declare(title, async () => {
      for await (const run of replayAndVary(script, options, this.trail))
        this.#emit({ event: 'answers', script: number, ...run });
    });
  }

  #emit(event: Seen): void {
    this.log.add(toJson(event));
  }
}

function argumentOf(value: unknown): string {
  const code = toCode(value);
  return code && code.length <= MAX_ARGUMENT && !code.includes('\n') ? code : '...';
}

export function installObserver(realm: object, path: string, currentTest: () => string | undefined): void {
  const declare: Declare = (title, body) => {
    const { it, test } = realm as Record<string, Declare | undefined>;
    return (it ?? test ?? createRequire(path)('node:test').test)(title, body);
  };
  const observer = new Observer(new LineLog(path), currentTest, declare);
  defineGlobal(realm, GLOBALS.observed, observer);
  defineGlobal(realm, GLOBALS.ran, observer.trail.ran);
}
