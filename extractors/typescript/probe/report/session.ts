import Module, { createRequire } from 'node:module';
import { join, relative } from 'node:path';
import { fileOfTest, functionOfTest } from '../../../../dataset/schema/test-id.js';
import { GLOBALS } from '../../instrument/globals.js';
import { type Assignment, CHANNELS, CHILD_VARIABLES } from '../protocol/job.js';
import { LineLog, toJson } from '../protocol/line-log.js';
import { type Ending, type Message, sign } from '../protocol/messages.js';
import { canaryFor, type DeclareTest } from './canary.js';
import { traceChildrenWithOwnVariables, withPreload } from './children.js';
import { describeFailure, skipped } from './failure.js';
import { TestIds } from './ids.js';
import { defineGlobal, Recorder } from './recorder.js';

// Bound now, because tests fake the time.
const now = process.hrtime.bigint;

/** A test, as its runner has it. `groups` are the runner's objects for what holds it, the file too. */
export interface Declared {
  test: object;
  /** Absolute. */
  path: string;
  titles: readonly string[];
  groups: readonly object[];
}

interface Selected {
  id: string;
  groups: readonly object[];
  hasEnded: boolean;
}

/** What the runners have in common: ids, selection, and the reports of one process or thread. */
export class Session {
  /** The id of the marked call that is running, which may declare tests. */
  call: string | undefined;
  /** Is told as such a call starts, and with nothing as it ends. */
  onCall: ((call: string | undefined) => void) | undefined;

  readonly #assignment: Assignment;
  readonly #log: LineLog;
  readonly #ids: TestIds;
  readonly #only: ReadonlySet<string> | undefined;
  readonly #skip: ReadonlySet<string>;
  readonly #recorder: Recorder | undefined;
  readonly #variables = new Set<NodeJS.ProcessEnv>();
  readonly #calls = new WeakMap<object, string | undefined>();
  readonly #selected = new WeakMap<object, Selected>();
  readonly #fixtures = new WeakMap<object, string>();
  #groupCount = 0;
  #open: { test: object; start: bigint; read(): Ending } | undefined;

  constructor(assignment: Assignment) {
    const { scratch, workspace, only, skip, probeCount } = assignment;
    this.#assignment = assignment;
    this.#log = new LineLog(join(scratch, CHANNELS.messages));
    this.#ids = new TestIds(workspace);
    this.#only = only ? new Set(only) : undefined;
    this.#skip = new Set(skip);
    this.#recorder = probeCount > 0 ? new Recorder(join(scratch, CHANNELS.hits), 'session') : undefined;
  }

  /** Gives a realm the functions that instrumented code calls. */
  install(realm: typeof globalThis, declare?: DeclareTest): void {
    defineGlobal(realm, GLOBALS.declaring, (call?: string): void => {
      this.onCall?.(call);
      this.call = call;
    });
    const { canary, programs, scratch, observations } = this.#assignment;
    if (canary) defineGlobal(realm, GLOBALS.canary, canaryFor(realm, declare));
    if (observations) {
      const observer = join(programs, 'observer.cjs');
      createRequire(observer)(observer).installObserver(realm, observations, () => this.current);
    }
    if (!this.#recorder || observations) return;
    this.#recorder.install(realm);
    const preload = `--require ${JSON.stringify(join(programs, 'child.cjs'))}`;
    if (this.#variables.size === 0) traceChildrenWithOwnVariables(preload);
    for (const variables of [process.env, realm.process.env]) {
      this.#variables.add(variables);
      variables[CHILD_VARIABLES.hits] = join(scratch, CHANNELS.hits);
      Object.assign(variables, withPreload(variables, preload));
    }
  }

  /** The id of the test that is running. */
  get current(): string | undefined {
    return this.#open && this.#selected.get(this.#open.test)?.id;
  }

  load(path: string): void {
    this.call = undefined;
    this.#send({ kind: 'load', file: this.#fileAt(path) });
    this.#switchTo(`import:${this.#fileAt(path)}`);
  }

  unloaded(path: string, error: unknown): void {
    this.#send({ kind: 'unloaded', file: this.#fileAt(path), failure: describeFailure(error) });
  }

  /** Must be called while the runner makes a test, to learn which call that comes from. */
  created(test: object): void {
    this.#calls.set(test, this.call);
  }

  /** Names tests, which come in the order of their declarations. Then `isSelected` knows them. */
  declare(tests: readonly Declared[]): void {
    const { canary, givenUp } = this.#assignment;
    const named = tests.map((each) => {
      return {
        ...each,
        id: this.#ids.next(this.#fileAt(each.path), this.#calls.get(each.test), each.titles),
      };
    });
    this.#send({ kind: 'found', ids: named.map(({ id }) => id) });
    for (const { test, id, groups } of named) {
      const isCanary = canary !== null && id.includes(`::${canary}`);
      if (this.#skip.has(id) || !(isCanary || (this.#only?.has(id) ?? true))) continue;
      const reason = givenUp[fileOfTest(id)] ?? givenUp[functionOfTest(id)];
      if (reason) this.#send({ kind: 'result', id, seconds: 0, ...skipped(reason, 'GivenUp') });
      else this.#selected.set(test, { id, groups, hasEnded: false });
    }
  }

  isSelected(test: object): boolean {
    return this.#selected.has(test);
  }

  isCanary(title: string): boolean {
    const { canary } = this.#assignment;
    return canary !== null && title.startsWith(canary);
  }

  /** What runs from now until a test begins is set-up for all the tests of this group. */
  enter(group: object, path: string | undefined): void {
    this.settle();
    if (path) this.#send({ kind: 'enter', file: this.#fileAt(path) });
    const fixture = `fixture:${path}:${this.#groupCount++}`;
    this.#fixtures.set(group, fixture);
    this.#switchTo(fixture);
  }

  /** `read` is asked once the test has ended, which is at the latest when anything else starts. */
  begin(test: object, read: () => Ending): void {
    this.settle();
    const selected = this.#selected.get(test);
    if (!selected) return;
    const owner = `test:${selected.id}`;
    this.#send({ kind: 'begin', id: selected.id });
    this.#switchTo(owner);
    this.#recorder?.uses(
      owner,
      selected.groups.flatMap((group) => this.#fixtures.get(group) ?? []),
    );
    this.#open = { test, read, start: now() };
  }

  /** Ends the test that is running, or only this one. */
  settle(test?: object): void {
    const open = this.#open;
    if (!open || (test && test !== open.test)) return;
    this.#open = undefined;
    this.#recorder?.flush();
    this.report(open.test, open.read(), Number(now() - open.start) / 1e9);
  }

  /** For a test that may never have begun. */
  reportIfUnfinished(test: object, ending: Ending): void {
    this.settle(test);
    if (!this.#selected.get(test)?.hasEnded) this.report(test, ending);
  }

  report(test: object, ending: Ending, seconds = 0): void {
    const selected = this.#selected.get(test);
    if (!selected) return;
    selected.hasEnded = true;
    this.#send({ kind: 'result', id: selected.id, seconds, ...ending });
  }

  /** The running test compared a value that claims to equal others. */
  reportWildcard(): void {
    this.#send({ kind: 'wildcard', id: this.current ?? '' });
  }

  leave(): void {
    this.settle();
    this.#switchTo('session');
    this.#send({ kind: 'leave' });
  }

  /** Says that this process has run all of its files. */
  done(): void {
    this.#recorder?.flush();
    // Node.js would do this on exit, but the supervisor does not wait for that.
    (Module as { flushCompileCache?(): void }).flushCompileCache?.();
    this.#send({ kind: 'done' });
  }

  #switchTo(owner: string): void {
    this.#recorder?.switchTo(owner);
    for (const variables of this.#variables) variables[CHILD_VARIABLES.owner] = owner;
  }

  #fileAt(path: string): string {
    return relative(this.#assignment.workspace, path);
  }

  #send(message: Message): void {
    const json = toJson(message);
    this.#log.add(`${sign(this.#assignment.key, json)} ${json}`);
  }
}
