import { join } from 'node:path';
import { returnToCaller, root, setUp } from './setup.js';

setUp();
returnToCaller();
if (process.argv.length === 2) {
  const [repo, out] = [join(root, 'examples', 'kitty'), join(root, 'output')];
  // Level 2 would double the wait for a first look.
  process.argv.push('extract', '--levels', '1', '--repo', repo, '--out', out);
}
// In this process, so that signals and the exit status need no forwarding.
await import('../dist/cli/main.js');
