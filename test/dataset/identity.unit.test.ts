import { expect, test } from 'vitest';
import {
  type FeatureIdentity,
  repositoryDir,
  taskDigest,
  taskIdentity,
} from '../../dataset/schema/identity.js';
import { taskFiles } from '../support/stored-task.js';

const feature: FeatureIdentity = {
  name: 'local/my project',
  commit: '0123456789'.repeat(4),
  feature: 'größe.Café',
  removed: [
    { file: 'a.py', name: 'f' },
    { file: 'b.py', name: 'C.g' },
  ],
  level: 1,
};

test('an id has five plain parts, and its key outlives the commit', () => {
  const { id, feature_key } = taskIdentity(feature);
  expect(id).toMatch(/^local__my-project\.01234567\.grosse-Cafe\.[0-9a-f]{8}\.lv1$/);
  expect(feature_key).toBe(id.replace('.01234567', ''));
  expect(taskIdentity({ ...feature, commit: 'f'.repeat(40) }).feature_key).toBe(feature_key);
});

test('the hash covers the subdir and the removed names, in any order', () => {
  const { id } = taskIdentity(feature);
  expect(taskIdentity({ ...feature, subdir: './', removed: feature.removed.toReversed() }).id).toBe(id);
  expect(taskIdentity({ ...feature, subdir: 'lib' }).id).not.toBe(id);
  expect(taskIdentity({ ...feature, removed: feature.removed.slice(1) }).id).not.toBe(id);
});

test.each(['数据', '../..', '-rf', 'x'.repeat(500)])('any name gives a short, safe id: %.20s', (text) => {
  expect(taskIdentity({ ...feature, name: `${text}/${text}`, feature: text }).id).toMatch(
    /^\w[\w.-]{20,170}$/,
  );
});

test('each subdir has its own folder', () => {
  const dir = (subdir?: string): string => repositoryDir({ ...feature, subdir });
  expect(dir()).toBe('local__my-project.01234567');
  expect(dir('./a/b/')).toBe(dir('a/b'));
  expect(dir('a-b')).not.toBe(dir('a/b'));
});

test('the digest follows patches, test lists and specs, and not logs', () => {
  const files = taskFiles('a');
  const changed = [
    { goldPatch: Buffer.from('x') },
    { testsPatch: Buffer.from('x') },
    { specs: { full: 'x' } },
    { task: { ...files.task, pass_to_pass: ['x'] } },
    { task: { ...files.task, fail_to_pass: ['x'] } },
    {},
  ];
  expect(new Set(changed.map((change) => taskDigest({ ...files, ...change }))).size).toBe(changed.length);
  expect(taskDigest(taskFiles('a', { logs: { 'gold.log': 'x' } }))).toBe(taskDigest(files));
});
