import { expect, test } from 'vitest';
import { describeNearest } from '../../../cli/views/nearest.js';
import type { CandidateRecord } from '../../../dataset/schema/repository.js';
import { findNearest } from '../../../pipeline/store/nearest.js';

function refused(feature: string, reason: string, changes = {}): CandidateRecord {
  const size = { lines: 50, tests: 5, files: [], task: null };
  return { format: 1, feature, level: 1, verdict: 'refused', reason, detail: '', ...size, ...changes };
}

test('those that passed most gates come first, and one that a flag admits is always among them', () => {
  const nearest = findNearest([
    refused('central', 'too-central', { lines: 900 }),
    refused('small', 'too-small', { admitted_by: ['--min-lines', '4'] }),
    refused('hollow', 'stub'),
    refused('hollow', 'leak', { level: 2 }),
    refused('untested', 'fail_to_pass'),
    refused('breaking', 'pass_to_pass'),
  ]);
  expect(nearest.map(({ feature, flags }) => [feature, ...flags].join(' '))).toEqual([
    'breaking',
    'hollow',
    'untested',
    'small --min-lines 4',
  ]);
});

test('no flag is advised where none helps, and a name stays one word of the command', () => {
  expect(describeNearest('shop', [refused('hollow', 'stub')])).not.toContain('--');
  expect(describeNearest('shop', [])).toContain('there was no candidate');
  const admitted = refused('f', 'too-central', { admitted_by: ['--feature', 'my shop/$a.py::f'] });
  expect(describeNearest('shop', [admitted])).toContain("add --feature 'my shop/$a.py::f'");
});
