#!/usr/bin/env node
import { CommanderError } from 'commander';
import { describeError, UsageError } from '../base/errors.js';
import { interruption } from './interruption.js';
import { createProgram } from './program.js';
import { exitStatus } from './terminal/exit-status.js';
import { printJson, tell } from './terminal/print.js';

type Failure = { kind: 'usage' | 'failed' | 'interrupted'; message: string };

async function describe(error: unknown, signal: AbortSignal): Promise<Failure> {
  if (signal.aborted) return { kind: 'interrupted', message: 'Interrupted.' };
  if (error instanceof CommanderError) return misuse(describeMisuse(error));
  if (error instanceof UsageError) return misuse(error.message);
  return { kind: 'failed', message: describeError(error) };
}

/** A usage error quotes what was typed, which may be a URL with a token in it. */
async function misuse(message: string): Promise<Failure> {
  const { redact } = await import('../pipeline/source/credentials.js');
  return { kind: 'usage', message: redact(message) };
}

function describeMisuse({ code, message }: CommanderError): string {
  if (code === 'commander.help') return 'Name a command.';
  const problem = message.replace(/^error: /, '');
  return code === 'commander.invalidArgument' ? problem : `${problem}\nAdd --help to see the usage.`;
}

/** Read from the raw arguments, because flags that do not parse are reported in JSON too. */
function wantsJson(args: readonly string[]): boolean {
  const end = args.indexOf('--');
  return (end === -1 ? args : args.slice(0, end)).includes('--json');
}

async function main(args: readonly string[]): Promise<void> {
  const signal = interruption();
  try {
    await createProgram(signal).parseAsync(args, { from: 'user' });
    if (signal.aborted) process.exitCode = exitStatus.interrupted;
  } catch (error) {
    // Commander also ends --help and --version by throwing.
    if (error instanceof CommanderError && error.exitCode === 0) return;
    const failure = await describe(error, signal);
    tell(failure.kind === 'interrupted' ? failure.message : `error: ${failure.message}`);
    if (wantsJson(args)) printJson({ error: failure });
    process.exitCode = exitStatus[failure.kind];
  }
}

// A reader that leaves early, as `head` does, is no error, and must not cut the clean-up short.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE' && error.code !== 'EIO') throw error;
  });
}

await main(process.argv.slice(2));
