import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Report, reportSchema } from '../../evaluation/run/report.js';
import { statusSchema } from '../../evaluation/run/result.js';
import { newFolder } from '../support/cli.js';

/** Writes a run's folder. Each task maps to the message that it failed with, or to null if it is resolved. */
export function gradedRun(name: string, failures: Record<string, string | null>, settings = {}): string {
  const results = Object.entries(failures).map(([instance_id, message]) => ({
    ...{
      instance_id,
      n_attempt: 1,
      digest: '0',
      status: message ? 'unresolved' : 'resolved',
      reason: message,
    },
    fail_to_pass: message ? { passed: ['a'], failed: ['b'] } : { passed: ['a', 'b'], failed: [] },
    pass_to_pass: { passed: 0, failed: [] },
    ...{
      ignored_files: [],
      failure_modes: {},
      oracle: null,
      claimed_finished: null,
      usage: null,
      seconds: 1,
    },
    diagnosis: message && {
      kinds: { 'wrong-result': 1 },
      failures: [{ kind: 'wrong-result', message, test: 'b', tests: 1 }],
      interface: { missing: [], different: [] },
      ...{ parts: [], facts: [], outside_files: [], checks: [], size: { prediction: null, reference: null } },
    },
  }));
  const having = (status: string) => results.filter((result) => result.status === status).length;
  const tasks = results.length;
  const rate = having('resolved') / tasks;
  const report = reportSchema.parse({
    ...{ format: 1, tasks, attempts: tasks, dataset_tasks: tasks, settings, results, warnings: [] },
    ...{ resolved_rate: rate, resolved_interval: [rate / 2, (1 + rate) / 2], pass_at_k: [] },
    ...{ pass_rate: (1 + rate) / 2, pass_interval: null, claims: { made: 0, denied: 0 } },
    statuses: Object.fromEntries(statusSchema.options.map((status) => [status, having(status)])),
    by: { level: {}, repository: {}, stratum: {}, spec: {} },
    grading: { runtime: 'local', isolated: true, timeout: null, checks: [] },
  });
  const dir = join(newFolder(), name);
  mkdirSync(dir);
  writeFileSync(join(dir, 'report.json'), JSON.stringify(report));
  return dir;
}

export function edited(run: string, edit: (report: Report) => void): string {
  const report = JSON.parse(readFileSync(join(run, 'report.json'), 'utf8'));
  edit(report);
  writeFileSync(join(run, 'report.json'), JSON.stringify(report));
  return run;
}
