import { describeError, isMachineFault } from '../base/errors.js';
import type { Context } from '../execution/context.js';
import { LANGUAGES } from '../extractors/registry.js';
import { type LanguageTarget, targetsByLanguage } from './environment/languages.js';
import { pinSource } from './environment/pin-source.js';
import { extractProject } from './extract-project.js';
import type { ExtractJob } from './job/job.js';
import { type Done, joinDone } from './job/outcome.js';
import { startRun } from './job/run.js';

/**
 * Extracts a repository's tasks in each of its languages. One that cannot run is only a warning, if another can.
 * `onKept` hears how many tasks a stop would now leave stored.
 */
export async function extractRepository(
  context: Context,
  given: ExtractJob,
  onKept: (tasks: number) => void,
): Promise<Done> {
  const run = startRun(context, given.request, given.settings);
  const { maxTasks = Number.POSITIVE_INFINITY } = run.settings;
  const source = await pinSource(run, given.keep);
  const targets = targetsByLanguage(run.target, source.tree, run.settings);
  if (targets.length === 1)
    return extractProject({ ...run, target: targets[0] }, given, source, { maxTasks, onKept });

  // The main language goes last, so that it gets every place that the others leave.
  const others = targets.slice(1, maxTasks);
  const job = { ...given, languages: [targets[0], ...others].map(({ language }) => language) };
  const done: Done[] = [];
  const failures: [LanguageTarget, unknown][] = [];
  for (const target of [...others, targets[0]]) {
    const taken = done.flatMap(({ tasks }) => tasks).length;
    const places = done
      .flatMap(({ candidates }) => candidates)
      .filter(({ task, variant_of }) => task && !variant_of).length;
    const share = {
      maxTasks: target === targets[0] ? maxTasks - places : Math.floor(maxTasks / job.languages.length),
      onKept: (tasks: number) => onKept(taken + tasks),
    };
    run.report.note(`its ${LANGUAGES[target.language].title} tests`);
    try {
      done.unshift(await extractProject({ ...run, target }, job, source, share));
    } catch (error) {
      context.options.signal?.throwIfAborted();
      if (isMachineFault(error)) throw error;
      failures.unshift([target, error]);
    }
  }
  const [first, ...rest] = done;
  for (const [{ language }, error] of failures.slice(first ? 0 : 1)) {
    const isCapped = language === targets[0].language && Number.isFinite(maxTasks);
    const hint = isCapped
      ? `\nIts share of --max-tasks went unused. --language ${others[0]?.language} has it all.`
      : '';
    run.report.warn(`No tasks in ${LANGUAGES[language].title}. ${describeError(error)}${hint}`);
  }
  if (!first) throw failures[0]?.[1];
  return joinDone([first, ...rest]);
}
