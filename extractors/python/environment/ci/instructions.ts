import { posix } from 'node:path';
import { unique } from '../../../../base/collections.js';
import type { Tree } from '../../../../tree/tree.js';
import { isWithin, type PythonProject } from '../project/project.js';
import { type Activity, follow } from './follow.js';
import { githubJobs } from './github.js';
import { type CiJob, type Container, isKnown } from './job.js';
import { circleJobs, gitlabJobs, travisJobs } from './other-hosts.js';
import { type ShellCommand, within } from './shell.js';

export type FollowedJob = CiJob & Activity;

/** How a project says that its tests are run. */
export interface Instructions {
  /** The command that runs them. */
  test: ShellCommand | undefined;
  /** What its job does first. */
  before: ShellCommand[];
  containers: Container[];
  pythons: string[];
  /** The commands of every job. */
  everything: ShellCommand[];
}

const OTHER_PURPOSE =
  /e2e|end.to.end|playwright|selenium|browser|bench|perf|docs?\b|lint|release|publish|deploy|nightly|downstream|upstream|wheel|dist\b|integration|mysql|maria|oracle|mssql|min(imum|imal)|lowest|example/i;

export function readJobs(tree: Tree): FollowedJob[] {
  const jobs = [githubJobs, gitlabJobs, circleJobs, travisJobs].flatMap((read) => read(tree));
  return jobs.map((job) => ({ ...job, ...follow(tree, job) }));
}

/** From the job that best tests this project. Where CI has none, from what a developer would type. */
export function readInstructions(project: PythonProject, jobs: readonly FollowedJob[]): Instructions {
  const byHand = ['tox', 'make test', 'just test'].map((script) => {
    const steps = [{ script, folder: project.folder, variables: {}, isConditional: false }];
    const job = { file: '', name: script, steps, containers: [], pythons: [] };
    return { ...job, ...follow(project.tree, job) };
  });
  const testsOf = ({ commands }: Activity): ShellCommand[] =>
    commands.filter((command) => isTestCommand(command) && concerns(command, project.folder));
  const isSpecial = ({ file, name }: CiJob): number =>
    Number(OTHER_PURPOSE.test(`${posix.basename(file)} ${name}`));
  const testing = jobs.filter((job) => testsOf(job).length > 0).sort((a, b) => isSpecial(a) - isSpecial(b));
  const job = [...testing, ...byHand].find((each) => testsOf(each).length > 0);
  const test = job && (testsOf(job).find(({ isConditional }) => !isConditional) ?? testsOf(job)[0]);
  // A job that we cannot follow to its end, as through nox, still shows its servers.
  const serving = testing[0] ?? jobs.find((each) => /test/i.test(each.name) && !isSpecial(each));
  return {
    test,
    before: job && test ? job.commands.slice(0, job.commands.indexOf(test)) : [],
    containers: (serving ?? job)?.containers ?? [],
    pythons: unique(serving?.pythons ?? []),
    everything: [...jobs, ...byHand].flatMap(({ commands }) => commands),
  };
}

export function isPytest({ words: [program] }: ShellCommand): boolean {
  return program === 'pytest' || program === 'py.test';
}

export function isTestCommand(command: ShellCommand): boolean {
  const [program = '', first = '', second] = command.words;
  if (!isKnown(command.folder)) return false;
  if (isPytest(command)) return !command.words.some((word) => /^--(version|co|collect-only)$/.test(word));
  if (program === 'python')
    return second === 'test' || /^(run_?tests?|tests?|test_\w+)\.py$/.test(posix.basename(first));
  if (/^(django(-admin)?|hatch)$/.test(program)) return first === 'test';
  return /^(unittest|nose2|nosetests|green|trial|\w+\.tests?)$/.test(program);
}

/** A command above the folder counts, unless it names other folders only. */
function concerns(command: ShellCommand, folder: string): boolean {
  if (isWithin(folder, command.folder)) return true;
  const paths = command.words.slice(1).filter((word) => /^[\w.].*\//.test(word));
  const isOurs = (path: string): boolean => isWithin(folder, within(command.folder, path));
  return isWithin(command.folder, folder) && (paths.length === 0 || paths.some(isOurs));
}
