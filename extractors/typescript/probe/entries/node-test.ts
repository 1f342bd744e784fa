// Preloaded into the process of one test file.

import { isMainThread } from 'node:worker_threads';
import { followNodeTests } from '../adapters/node-test.js';
import { receiveAssignment } from '../report/assignment.js';

if (isMainThread) followNodeTests(receiveAssignment());
