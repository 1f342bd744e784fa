import { projectKey } from '../../dataset/files/variant-project.js';
import type { Task } from '../../dataset/schema/task.js';
import { type Context, reporterFor } from '../../execution/context.js';
import { type ReopenedRepository, reopen } from '../../execution/reopen.js';
import { inspectSandbox } from '../infer/inspect.js';
import { withAgentPackages } from '../infer/packages.js';
import { makeSetup, type Setup } from '../infer/setup.js';
import { openOracle } from '../oracle/oracle.js';
import type { Catalog } from './catalog.js';
import { Episode } from './episode.js';
import { openEpisodeSandbox } from './episode-sandbox.js';
import type { ServeSettings } from './options.js';
import { Recent } from './recent.js';
import { busy, Refusal } from './refusal.js';
import type { Opening } from './requests.js';

interface InspectedRepository {
  repository: ReopenedRepository;
  /** False where a command could reach a solution, or the network. */
  isolated: boolean;
}

/** The open episodes of a server. */
export class Episodes {
  readonly #open = new Map<string, Episode>();
  readonly #opening = new Set<Promise<unknown>>();
  readonly #repositories: Recent<InspectedRepository>;

  constructor(
    private readonly context: Context,
    private readonly catalog: Catalog,
    private readonly settings: ServeSettings,
  ) {
    this.#repositories = new Recent(settings.maxWarm);
  }

  get size(): number {
    return this.#open.size + this.#opening.size;
  }

  async open(opening: Opening, signal: AbortSignal): Promise<{ episode: Episode; isolated: boolean }> {
    const { maxEpisodes } = this.settings;
    if (maxEpisodes === 0) throw new Refusal('forbidden', 'This server was started with --max-episodes 0.');
    if (this.size >= maxEpisodes)
      throw busy(`All ${maxEpisodes} episodes are in use. Close one, or raise --max-episodes.`);
    const starting = this.#start(opening, signal);
    this.#opening.add(starting);
    try {
      const started = await starting;
      this.#open.set(started.episode.id, started.episode);
      return started;
    } finally {
      this.#opening.delete(starting);
    }
  }

  find(id: string): Episode {
    const episode = this.#open.get(id);
    if (episode?.isOpen) return episode;
    throw new Refusal(
      'no-episode',
      `There is no such episode. It may have been closed, or have expired after ${this.settings.episodeIdle} s without a request.`,
    );
  }

  async closeAll(): Promise<void> {
    await Promise.allSettled(this.#opening);
    await Promise.all([...this.#open.values()].map((episode) => episode.close()));
  }

  async #start(opening: Opening, signal: AbortSignal): ReturnType<Episodes['open']> {
    const { catalog, settings } = this;
    const { dataset } = catalog;
    const task = await catalog.task(opening.instance_id);
    const shown = catalog.shown(opening);
    // To `infer`, an episode is an attempt whose agent is a shell, and which has no run's folder of its own.
    const setup = await makeSetup(
      { ...shown, agentCommand: 'sh', apt: settings.apt, out: dataset.dir },
      dataset.dir,
    );
    const { repository, isolated } = await this.#repositories.get(projectKey(task), () =>
      this.#inspect(task, setup),
    );
    const oracle = await openOracle(dataset, task.id, { ...shown, persona: opening.persona });
    signal.throwIfAborted();

    const sandbox = await openEpisodeSandbox({ dataset, repository, task, setup }).catch((error: unknown) => {
      // Its environment may have been removed, and the next episode should install it again.
      this.#repositories.forget(projectKey(task));
      throw error;
    });
    const episode = new Episode(task, sandbox, oracle, settings, ({ id }) => this.#open.delete(id));
    // Nobody would learn its id.
    if (signal.aborted) await episode.close();
    signal.throwIfAborted();
    return { episode, isolated };
  }

  async #inspect(task: Task, setup: Setup): Promise<InspectedRepository> {
    const { context, catalog } = this;
    const runtime = withAgentPackages(context.runtime, setup.options);
    const repository = await reopen({ ...context, runtime }, catalog.dataset, task);
    const { leaks, hasGit } = await inspectSandbox(repository, catalog.dataset, task, setup);
    const { warn, note } = reporterFor(task.repo.name, context.options);
    for (const leak of leaks) warn(`Episodes are not isolated. ${leak}`);
    if (!hasGit) note('episodes have no git; in Docker, --apt git adds it');
    return { repository, isolated: leaks.length === 0 && !runtime.notIsolated };
  }
}
