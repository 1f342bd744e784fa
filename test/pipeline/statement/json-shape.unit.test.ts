import { expect, test } from 'vitest';
import { shapeOfJson } from '../../../pipeline/statement/facts/json-shape.js';

const isFixed = (value: string) => value === 'done';

test.for([
  [['{"id": 1, "state": "done"}', '{"id": 2, "state": "done"}'], '{"id": …, "state": "done"}'],
  [['{"state": "done"}', '{"state": "open", "why": null}'], '{"state": …, "why": …}'],
  [['{"data": []}', '{"data": [{"a": 1}], "count": …}'], '{"data": [{"a": …}], "count": …}'],
  [['<html>'], undefined],
] as const)('the shape of %j is %s', ([texts, shape]) => {
  expect(shapeOfJson(texts, isFixed)).toBe(shape);
});
