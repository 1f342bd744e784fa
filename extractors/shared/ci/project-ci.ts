import { posix } from 'node:path';
import { isWithin, type ProjectFolder } from '../config/files.js';
import type { CiConventions } from './conventions.js';
import { follow, type JobActivity } from './follow.js';
import { githubJobs } from './github.js';
import { type CiContainer, type CiJob, isKnown } from './job.js';
import { circleJobs, gitlabJobs, travisJobs } from './other-hosts.js';
import { pathFrom, type ShellCommand } from './shell.js';

/** How a project's CI runs its tests. */
export interface ProjectCi {
  /** The command that runs them. */
  test: ShellCommand | undefined;
  /** The commands that come before it in its job. */
  before: ShellCommand[];
  containers: CiContainer[];
  versions: string[];
  /** The commands of every job. */
  everything: ShellCommand[];
}

const OTHER_PURPOSE =
  /e2e|end.to.end|playwright|selenium|browser|bench|perf|docs?\b|lint|release|publish|deploy|nightly|downstream|upstream|wheel|dist\b|integration|mysql|maria|oracle|mssql|min(imum|imal)|lowest|example/i;

/** Reads the job that best tests this project. Where CI has none, it follows what a developer would type. */
export function readCi(project: ProjectFolder, conventions: CiConventions): ProjectCi {
  const followed = (job: CiJob): CiJob & JobActivity => ({
    ...job,
    ...follow(project.tree, job, conventions),
  });
  const hosts = [githubJobs, gitlabJobs, circleJobs, travisJobs];
  const jobs = hosts.flatMap((read) => read(project.tree, conventions)).map(followed);
  const byHand = [...conventions.testCommands, 'make test', 'just test'].map((script) => {
    const steps = [{ script, folder: project.folder, variables: {}, isConditional: false }];
    return followed({ file: '', name: script, steps, containers: [], versions: [] });
  });
  const testsOf = ({ commands }: JobActivity): ShellCommand[] =>
    commands.filter(
      (command) =>
        isKnown(command.folder) && conventions.isTest(command) && concerns(command, project.folder),
    );
  const isSpecial = ({ file, name }: CiJob): number =>
    Number(OTHER_PURPOSE.test(`${posix.basename(file)} ${name}`));
  const testing = jobs.filter((job) => testsOf(job).length > 0).sort((a, b) => isSpecial(a) - isSpecial(b));
  const job = [...testing, ...byHand].find((each) => testsOf(each).length > 0);
  const test = job && (testsOf(job).find(({ isConditional }) => !isConditional) ?? testsOf(job)[0]);
  // A job that cannot be followed as far as its tests still shows its servers.
  const withServers = testing[0] ?? jobs.find((each) => /test/i.test(each.name) && !isSpecial(each));
  return {
    test,
    before: job && test ? job.commands.slice(0, job.commands.indexOf(test)) : [],
    containers: (withServers ?? job)?.containers ?? [],
    versions: withServers?.versions ?? [],
    everything: [...jobs, ...byHand].flatMap(({ commands }) => commands),
  };
}

/** Whether a command tests this folder. One that starts in a parent does, unless it names only other folders. */
function concerns(command: ShellCommand, folder: string): boolean {
  if (isWithin(folder, command.folder)) return true;
  const paths = command.words.slice(1).filter((word) => /^[\w.].*\//.test(word));
  const isOurs = (path: string): boolean => isWithin(folder, pathFrom(command.folder, path));
  return isWithin(command.folder, folder) && (paths.length === 0 || paths.some(isOurs));
}
