import { groupBy } from '../../base/collections.js';
import { UsageError } from '../../base/errors.js';
import { projectKey } from '../../dataset/files/variant-project.js';
import { openStoredDataset, type TaskFilter } from '../../dataset/read/dataset.js';
import { checkOptions, type InferOptions } from '../../evaluation/infer/options.js';
import { withAgentPackages } from '../../evaluation/infer/packages.js';
import { makeSetup } from '../../evaluation/infer/setup.js';
import { type Context, reporterFor, withContext } from '../../execution/context.js';
import { openServer } from '../../execution/model/server.js';
import type { RunOptions } from '../../execution/options.js';
import { type ReopenedRepository, reopen } from '../../execution/reopen.js';
import { agentWriter } from './agent-writer.js';
import { modelWriter } from './model-writer.js';
import { AT_ONCE, type Rewriting, type Rewritten, rewriteAll } from './rewrite.js';
import type { Writer } from './writer.js';

const AGENT_KEYS = ['agentArgs', 'agentDirs', 'apt', 'secrets', 'maxSteps'] as const;

/** With an agent, `model` is the agent's. `jobs` counts tasks, and `timeout` is for one answer. */
export interface WriterOptions
  extends RunOptions,
    TaskFilter,
    Pick<
      InferOptions,
      'agent' | 'agentCommand' | 'model' | 'modelUrl' | 'network' | (typeof AGENT_KEYS)[number]
    > {
  dataset: string;
  /** Ask even where an answer is cached. */
  force?: boolean;
}

interface Choice {
  writerFor(repository: ReopenedRepository): Writer;
  runtimeOf(context: Context): Context['runtime'];
}

/** Has a model or an agent write the statements of stored tasks. Only `ids` can select a curator's revision. */
export async function reviseWithWriter(options: WriterOptions): Promise<Rewritten[]> {
  const dataset = await openStoredDataset(options.dataset);
  const { writerFor, runtimeOf } = await chooseWriter(options, dataset.dir);
  const tasks = await dataset.tasks(options);
  if (tasks.length === 0) throw new UsageError('No task is selected. Check the dataset and the filters.');
  const { jobs = AT_ONCE, force = false, ids = [] } = options;

  return withContext(options, async (context) => {
    const outcomes: Rewritten[] = [];
    for (const group of groupBy(tasks, ({ repo }) => repo.dir).values()) {
      const report = reporterFor(group[0]?.repo.name ?? '', options);
      const opened = new Map<string, Promise<ReopenedRepository>>();
      const open: Rewriting['open'] = async (task) => {
        const opening =
          opened.get(projectKey(task)) ?? reopen({ ...context, runtime: runtimeOf(context) }, dataset, task);
        opened.set(projectKey(task), opening);
        const repository = await opening;
        report.stage('write');
        return { project: repository.project, writer: writerFor(repository) };
      };
      const rewriting = {
        context,
        dataset,
        report,
        open,
        atOnce: jobs,
        force,
        replacesCurated: ids.length > 0,
      };
      outcomes.push(...(await rewriteAll(rewriting, group)));
    }
    return outcomes;
  });
}

async function chooseWriter(options: WriterOptions, dir: string): Promise<Choice> {
  const { agent, agentCommand, model, modelUrl, timeout, signal = new AbortController().signal } = options;
  if (agent !== undefined || agentCommand !== undefined) {
    // What the agent writes ends up in the dataset.
    const asRun = { ...options, out: dir };
    checkOptions(asRun);
    const setup = await makeSetup(asRun, dir);
    return {
      writerFor: (repository) => agentWriter(setup, repository),
      runtimeOf: ({ runtime }) => withAgentPackages(runtime, asRun),
    };
  }
  if (model === undefined) throw new UsageError('Say who writes: --model, --agent or --agent-command.');
  if (
    AGENT_KEYS.some((key) => options[key] !== undefined) ||
    (options.network ?? 'model-only') !== 'model-only'
  ) {
    throw new UsageError(
      '--agent-arg, --agent-dir, --apt, --secret, --network and --max-steps are for an agent.\n' +
        'Add --agent, or leave them out: a model takes its key from OPENAI_API_KEY.',
    );
  }
  const writer = modelWriter(openServer({ model, baseUrl: modelUrl, timeout, atOnce: options.jobs, signal }));
  return { writerFor: () => writer, runtimeOf: ({ runtime }) => runtime };
}
