import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Slots } from '../../../execution/slots.js';
import type { Candidate } from '../../../pipeline/select/candidate.js';
import { refuse } from '../../../pipeline/select/refusal.js';
import type { Verified } from '../../../pipeline/verify/run-gates.js';
import type { Verdict } from '../../../pipeline/verify/verify.js';
import { verifyInWaves } from '../../../pipeline/verify/waves.js';
import { analyseToy, candidateOf } from '../../support/toy/pipeline.js';
import { feature, shop } from '../../support/toy/shop.js';

const analysis = await analyseToy({ ...shop, ...feature('refund') });
const discount = candidateOf(analysis, 'src/discount.toy');
/** A part of `discount`. */
const roundDown = candidateOf(analysis, 'src/discount.toy::roundDown');
const shipping = candidateOf(analysis, 'src/shipping.toy');
const refund = candidateOf(analysis, 'src/refund.toy');

const accept = (candidate: Candidate): Verdict => ({
  outcome: { status: 'verified', candidate } as Verified,
  flaky: [],
});
const reject = (flaky: string[] = []): Verdict => ({
  outcome: refuse('stub', 'its tests check nothing'),
  flaky,
});

async function verify(
  ranked: Candidate[],
  judge: (candidate: Candidate) => Verdict | Promise<Verdict> = accept,
  maxTasks = Number.POSITIVE_INFINITY,
  jobs = 2,
) {
  const announced: string[] = [];
  const tried: string[] = [];
  const counts: string[] = [];
  const { verified, refused, flaky } = await verifyInWaves(ranked, {
    maxTasks,
    inSlot: new Slots(jobs).join(),
    onVerdict: async ({ outcome }) =>
      void announced.push(outcome.status === 'verified' ? outcome.candidate.name : ''),
    async verify(candidate) {
      tried.push(candidate.name);
      return judge(candidate);
    },
    onCount: (done, total) => counts.push(`${done}/${total}`),
  });
  return {
    tried,
    announced,
    counts,
    flaky,
    verified: verified.map(({ candidate }) => candidate.name),
    refused: refused.map(({ candidate, refusal }) => `${candidate.name}: ${refusal.reason}`),
  };
}

test('a candidate that repeats a better one is never tried', async () => {
  expect(await verify([discount, roundDown, shipping])).toMatchObject({
    tried: ['discount', 'shipping'],
    verified: ['discount', 'shipping'],
    refused: ['roundDown: overlap'],
  });
});

test('a refusal makes room for it in the next wave', async () => {
  const judge = (candidate: Candidate): Verdict => (candidate === discount ? reject() : accept(candidate));
  expect(await verify([discount, roundDown, shipping], judge)).toMatchObject({
    verified: ['shipping', 'roundDown'],
    refused: ['discount: stub'],
    counts: ['0/2', '1/3', '2/3', '3/3'],
  });
});

test('no more are tried than it takes to fill --max-tasks', async () => {
  const judge = (candidate: Candidate): Verdict => (candidate === discount ? reject() : accept(candidate));
  expect(await verify([discount, shipping, refund, roundDown], judge, 2)).toMatchObject({
    tried: ['discount', 'shipping', 'refund'],
    verified: ['shipping', 'refund'],
    refused: ['discount: stub', 'roundDown: max-tasks'],
  });
});

test('the order in which they end does not matter', async () => {
  async function slowFirst(candidate: Candidate): Promise<Verdict> {
    if (candidate === discount) await setImmediate();
    return accept(candidate);
  }
  expect((await verify([discount, shipping], slowFirst)).verified).toEqual(['discount', 'shipping']);
});

test('a candidate that a repair turned into a repeat is refused', async () => {
  const judge = (candidate: Candidate): Verdict => accept(candidate === shipping ? roundDown : candidate);
  expect(await verify([discount, shipping], judge)).toMatchObject({
    verified: ['discount'],
    refused: ['shipping: overlap'],
  });
});

test('flaky tests are gathered from refused candidates too', async () => {
  const { flaky } = await verify([discount, shipping], ({ name }) => reject([`${name}::flips`]));
  expect([...flaky]).toEqual(['discount::flips', 'shipping::flips']);
});

test('an error is thrown only once the rest of its wave has ended', async () => {
  let hasEnded = false;
  async function judge(candidate: Candidate): Promise<Verdict> {
    if (candidate === discount) throw new Error('The disk is full.');
    await setImmediate();
    hasEnded = true;
    return accept(candidate);
  }
  await expect(verify([discount, shipping], judge)).rejects.toThrow('The disk is full.');
  expect(hasEnded).toBe(true);
});

test('a free slot takes the next candidate while the wave is still running', async () => {
  let begin = () => {};
  const hasBegun = new Promise<void>((resolve) => {
    begin = resolve;
  });
  async function judge(candidate: Candidate): Promise<Verdict> {
    if (candidate === shipping) await hasBegun;
    if (candidate === refund) begin();
    return candidate === discount ? reject() : accept(candidate);
  }
  expect((await verify([discount, shipping, refund], judge, 2)).verified).toEqual(['shipping', 'refund']);
});

test.for([
  [1, ['refund', 'shipping']],
  [2, ['refund', 'shipping', 'roundDown']],
] as const)('with %i jobs, a candidate that a repair makes needless is no task', async ([jobs, tried]) => {
  async function judge(candidate: Candidate): Promise<Verdict> {
    if (candidate === refund) return reject();
    if (candidate !== shipping) return accept(candidate);
    await setImmediate();
    return accept(discount);
  }
  expect(await verify([refund, shipping, roundDown], judge, 2, jobs)).toMatchObject({
    tried,
    announced: ['', 'discount'],
    verified: ['discount'],
    refused: ['refund: stub', 'roundDown: overlap'],
  });
});
