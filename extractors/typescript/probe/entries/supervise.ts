import { readFileSync, rmSync } from 'node:fs';
import type { Job } from '../protocol/job.js';
import { supervise } from '../supervise/supervise.js';

const path = process.argv[2] ?? '';
const job = JSON.parse(readFileSync(path, 'utf8')) as Job;
rmSync(path);
void supervise(job).then((status) => process.exit(status));
