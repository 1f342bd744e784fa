// Preloaded into the processes that a traced test starts.

import { CHILD_VARIABLES } from '../protocol/job.js';
import { Recorder } from '../report/recorder.js';

const [path, owner] = [process.env[CHILD_VARIABLES.hits], process.env[CHILD_VARIABLES.owner]];
try {
  if (path && owner) new Recorder(path, owner, true).install(globalThis);
} catch {
  // A child that may not write there must still run.
}
