import { join, relative, resolve } from 'node:path';
import type { Job } from '../protocol/job.js';
import { codeUnder } from './files.js';

/** Node's arguments for each process of the runner. They run one after another. */
export function runnerCommands(job: Job): string[][] {
  const { runner, node_args, args, paths, config_file } = job.suite;
  const program = (name: string): string => join(job.programs, `${name}.cjs`);
  if (runner === 'mocha')
    return [
      [...node_args, program('mocha'), ...paths, ...args, ...(config_file ? ['--config', config_file] : [])],
    ];
  if (runner !== 'node') return [[...node_args, program(runner)]];

  // As `node --test` does, this gives each file a process.
  const own = [
    `--require=${program('node-test')}`,
    '--test-reporter=dot',
    '--test-reporter-destination=/dev/null',
  ];
  const leftOut = new Set(job.leaveOut);
  const patterns = job.patterns.map((pattern) => new RegExp(pattern));
  return codeUnder('')
    .filter((file) => !/\.d\.[cm]?ts$/.test(file) && patterns.some((pattern) => pattern.test(file)))
    .filter((file) => !leftOut.has(relative(job.workspace, file)))
    .sort()
    .map((file) => [...own, ...node_args.filter((option) => option !== '--test'), resolve(file)]);
}
