import { once } from 'node:events';
import { openDataset } from '../../dataset/read/dataset.js';
import { jobsOf, reporterFor, withContext } from '../../execution/context.js';
import { machineOf } from '../grade/repository-grader.js';
import { chooseAddress } from './access.js';
import { Catalog } from './catalog.js';
import { Episodes } from './episodes.js';
import { listen } from './listen.js';
import { type ServeOptions, withDefaults } from './options.js';
import { BoundedQueue } from './queue.js';
import { createApp } from './routes.js';
import { WarmGrader } from './warm-grader.js';

/** Grades over HTTP until the signal aborts. It returns once all that it started has ended. */
export async function serve(options: ServeOptions): Promise<void> {
  const settings = withDefaults(options);
  const { signal } = settings;
  const address = await chooseAddress(settings);
  const catalog = await Catalog.open(await openDataset(settings.dataset ?? 'output'), settings);

  await withContext(settings, async (context) => {
    const jobs = jobsOf(settings, context.runtime.cores);
    const queue = new BoundedQueue(jobs, settings.maxQueue, 'Try again, or raise --max-queue.');
    const episodes = new Episodes(context, catalog, settings);
    const app = createApp({
      ...{ settings, catalog, queue, episodes },
      machine: machineOf(context.runtime),
      grader: new WarmGrader(context, catalog.dataset, settings),
      // A reporter keeps every warning that it has given, and a server runs for long.
      warn: (message) => reporterFor('serve', settings).warn(message),
    });
    const listener = await listen(app.fetch, address, settings);
    try {
      settings.onListening?.(listener.url);
      if (!signal.aborted) await once(signal, 'abort');
    } finally {
      await Promise.all([listener.close(), episodes.closeAll(), queue.idle()]);
    }
  });
}
