// `traced-runs.js REQUEST COUNT` traces a suite several times, and prints when each run started and ended.
import { setTimeout } from 'node:timers/promises';
import { firstLimits } from '../../execution/time-limits.js';
import { withProject } from '../../test/support/prepared-project.js';

/** Long enough for the meter to take a reading on each side of a run. */
const PAUSE_MS = 300;

async function quietMoment(): Promise<number> {
  await setTimeout(PAUSE_MS);
  const moment = Date.now() / 1000;
  await setTimeout(PAUSE_MS);
  return moment;
}

const [request = '', count = ''] = process.argv.slice(2);
await withProject(JSON.parse(request), { runtime: 'local' }, async (project, { tree }) => {
  const moments = [await quietMoment()];
  while (moments.length <= Number(count)) {
    await project.tests.run(tree, { limits: firstLimits(undefined), trace: true });
    moments.push(await quietMoment());
  }
  console.log(JSON.stringify(moments));
});
