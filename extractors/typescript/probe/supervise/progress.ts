import { writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import type { Job } from '../protocol/job.js';
import { LineLog, toJson } from '../protocol/line-log.js';
import { type Failure, type Message, sign } from '../protocol/messages.js';

/** Why a process is followed no further. Only after `done` does the next one start. */
export type Stop = 'done' | 'enough' | 'crash' | 'hang';

const COUNT_PAUSE_MS = 500;

/** Knows where a run is, and writes that down as `shared/runner/events.ts` says. */
export class Progress {
  readonly #log: LineLog;
  readonly #collected = new Set<string>();
  #signature = '';
  #file: string | undefined;
  #test: string | undefined;
  #heardAt = 0;
  #countedAt = 0;
  #ended = 0;
  #failures = 0;

  constructor(private readonly job: Job) {
    this.#log = new LineLog(join(job.output, 'tests'));
  }

  follow(message: Message): Stop | undefined {
    this.#heardAt = performance.now();
    // A runner outlives its worker, and goes on to the next file.
    if ((message.kind === 'load' || message.kind === 'done') && this.#blamed !== undefined) return 'crash';
    switch (message.kind) {
      case 'load':
      case 'enter':
        this.#file = message.file;
        break;
      case 'leave':
        this.#file = undefined;
        break;
      case 'unloaded':
        this.#emit({
          event: 'uncollected',
          id: message.file,
          outcome: 'error',
          problem: problemOf(message.failure),
        });
        print(`ERROR ${message.file}`, message.failure);
        break;
      case 'found':
        for (const id of message.ids) this.#collected.add(id);
        break;
      case 'begin':
        this.#test = message.id;
        break;
      case 'result':
        return this.#onResult(message);
      case 'wildcard':
        this.notice('wildcard', message.id, 'It gave a test a value that claims to equal others.');
        break;
      case 'done':
        return 'done';
    }
    return undefined;
  }

  get isOverdue(): boolean {
    return this.#blamed !== undefined && performance.now() - this.#heardAt > 1000 * this.#limit;
  }

  /** Only a guarded run has notices. */
  notice(kind: string, subject: string, message: string): void {
    if (this.job.guard) this.#emit({ event: 'notice', kind, subject, message });
  }

  /** Files load as their turn comes, so only now is it known which tests there are. */
  finish(stop: Stop): void {
    const { only, stopAtHang, stopAfterFailures, output } = this.job;
    const blamed = stop === 'hang' || stop === 'crash' ? this.#blamed : undefined;
    if (stop === 'crash' && blamed === undefined) return;
    // No other process will find the rest, which are not missing for that.
    const isLast = stop === 'enough' || (stop === 'hang' && (stopAtHang || stopAfterFailures));
    this.#emit({ event: 'collected', ids: [...new Set([...this.#collected, ...((isLast && only) || [])])] });
    if (blamed !== undefined) this.#emit({ event: 'begin', id: blamed });
    if (stop === 'hang')
      writeFileSync(join(output, 'hang'), `No end after ${this.#limit} seconds: ${blamed}\n`);
  }

  get #blamed(): string | undefined {
    return this.#test ?? this.#file;
  }

  get #limit(): number {
    const { loadSeconds, testSeconds, slow } = this.job.limits;
    return this.#test === undefined ? loadSeconds : (slow[this.#test] ?? testSeconds);
  }

  #onResult({ id, outcome, failure, seconds }: Extract<Message, { kind: 'result' }>): Stop | undefined {
    const { canary, stopAfterFailures } = this.job;
    if (id === this.#test) this.#test = undefined;
    this.#emit({ event: 'result', id, outcome, seconds, problem: failure && problemOf(failure) });
    if (canary !== null && id.includes(`::${canary}`)) return undefined;
    this.#count();
    if (!failure || outcome === 'skipped') return undefined;
    print(`FAILED ${id}`, failure);
    return ++this.#failures === stopAfterFailures ? 'enough' : undefined;
  }

  #count(): void {
    const { progressMark, only } = this.job;
    const total = Math.max(++this.#ended, only?.length ?? this.#collected.size);
    if (!progressMark || (this.#ended < total && this.#heardAt - this.#countedAt < COUNT_PAUSE_MS)) return;
    this.#countedAt = this.#heardAt;
    say(2, `[${progressMark} ${this.#ended}/${total}]`);
  }

  #emit(event: object): void {
    const [json, key] = [toJson(event), this.job.guard?.key];
    if (key) this.#signature = sign(key, this.#signature + json);
    this.#log.add(key ? `${this.#signature} ${json}` : json);
  }
}

function problemOf({ type, message }: Failure): object {
  return { type, message };
}

function print(heading: string, { type, message, stack }: Failure): void {
  say(1, `${[heading, `${type}: ${message}`, stack].filter(Boolean).join('\n')}\n\n`);
}

function say(stream: number, text: string): void {
  try {
    writeSync(stream, text);
  } catch {
    // The pipe is full, and only the log is the worse for it.
  }
}
