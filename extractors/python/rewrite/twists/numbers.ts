import { groupBy } from '../../../../base/collections.js';
import type { Twist } from '../../../seam/rewriter.js';
import type { Site } from '../../syntax/parsed-file.js';
import { type Feature, replaceIn } from './feature.js';

/** Statuses that another project might well have chosen in the same case. */
const HTTP: Readonly<Record<string, string>> = {
  201: '200',
  202: '200',
  204: '200',
  400: '422',
  409: '400',
  422: '400',
  403: '401',
  302: '303',
  301: '308',
};
const EXIT: Readonly<Record<string, string>> = { 1: '3', 2: '4' };
const LIMIT = /max|min|limit|default|size|width|length|timeout|retries|threshold/i;

/** Changes a status, or a limit that the tests spell out too. */
export function numberTwists(feature: Feature): Twist[] {
  return [...groupBy(feature.code('integer'), ({ text }) => text)].flatMap(([from, all]) => {
    const inTests = feature.tests('integer').filter(({ text }) => text === from);
    const twist = (
      kind: Twist['kind'],
      to: string | undefined,
      sites: readonly Site[],
      checks: readonly Site[],
    ): Twist[] => {
      const [first] = sites;
      if (!to || !first || checks.length === 0) return [];
      const inDocs =
        from.length > 1
          ? replaceIn(feature.documentation, new RegExp(`(?<![\\w.])${from}(?!\\w|\\.\\d)`, 'g'), to)
          : [];
      const edits = [...[...sites, ...checks].map((site) => site.replace(to)), ...inDocs];
      return [{ kind, definition: feature.ownerOf(first).id, from, to, edits }];
    };
    /** The checks of the tests that ran one of these sites, or its function if it is in a decorator. */
    const checksOf = (sites: readonly Site[], pattern: RegExp): Site[] => {
      const lines = sites.flatMap((site) =>
        site.within('decorator') ? (site.within('decorated_definition')?.descendants ?? []) : site,
      );
      const tests = new Set(lines.flatMap((site) => [...feature.testsAt(site)]));
      return inTests.filter(
        (site) => pattern.test(site.parent?.text ?? '') && tests.has(feature.ownerOf(site).id),
      );
    };
    const answers = all.filter((site) => site.parent?.type !== 'comparison_operator');
    const exits = all.filter((site) => /(exit|Exit)\(\d+\)$/.test(site.within('call')?.text ?? ''));
    // One digit cannot be told from any other in prose, so the docs could not follow.
    const status = new RegExp(`\\b(exit|status)\\b[^.]{0,40}\\b${from}\\b`, 'i');
    const isTaught = [...feature.docstrings, ...feature.guides].some(({ text }) => status.test(text));
    const limits = all.filter(
      ({ node, parent }) =>
        /^(right|value)$/.test(node.field ?? '') &&
        /assignment|default_parameter/.test(parent?.type ?? '') &&
        LIMIT.test(parent?.parts[0]?.text ?? ''),
    );
    return [
      ...twist('status', HTTP[from], answers, checksOf(answers, /status/)),
      ...twist(
        'status',
        isTaught ? undefined : EXIT[from],
        exits,
        checksOf(exits, /exit_code|returncode|\.code\b/),
      ),
      ...twist(
        'limit',
        Number(from) >= 5 ? String(Number(from) * 2) : undefined,
        limits.slice(0, 1),
        inTests,
      ),
    ];
  });
}
