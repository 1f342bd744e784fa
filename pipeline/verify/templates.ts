import type { TemplatePart } from '../../extractors/seam/templates.js';
import { passed } from '../../extractors/seam/test-run.js';
import { applyEdits, textFile } from '../../tree/tree.js';
import type { Analysis, Cut } from '../analyse/analysis.js';
import { findInterface } from '../cut/interface.js';
import { outlineTemplate } from '../cut/template-outline.js';
import { findViolations } from '../gates/black-box.js';
import { runOnSource } from '../gates/gold.js';
import { findTemplateCopy } from '../gates/leak.js';
import { findSecrets, type Secrets } from '../gates/secrets.js';
import type { Template } from '../graph/templates.js';
import { describeTemplate } from '../statement/facts/templates.js';

const MAX_RUNS = 6;

interface Outline {
  template: Template;
  parts: TemplatePart[];
}

/**
 * The templates that must stay in the workspace. One may go only if the hidden tests still pass when it holds
 * nothing but what the statement says of it.
 */
export async function findUnstatable(analysis: Analysis, cut: Omit<Cut, 'unfit'>): Promise<Template[]> {
  const { graph, notes } = analysis;
  const { candidate, hiding, trees } = cut;
  const templates = candidate.templates?.cut ?? [];
  if (templates.length === 0) return [];
  const mentions = [...hiding.definitions].flatMap(notes.mentionsOf);
  const outlines = templates.map((template) => ({
    template,
    parts: outlineTemplate(graph, template, mentions),
  }));

  const secrets = secretsOf(analysis, cut);
  const unfit = outlines.filter(
    ({ template, parts }) =>
      findViolations(secrets, describeTemplate(template, parts) ?? '').length > 0 ||
      findTemplateCopy(graph.codebase, template.content, trees.workspace)?.isExact,
  );
  if (unfit.length > 0) return unfit.map(({ template }) => template);

  if (await passOn(analysis, cut, outlines)) return [];
  // Each that suffices together with those before it can go.
  const enough: Outline[] = [];
  for (const outline of outlines.length > 1 ? outlines.slice(0, MAX_RUNS) : [])
    if (await passOn(analysis, cut, [...enough, outline])) enough.push(outline);
  return outlines.filter((outline) => !enough.includes(outline)).map(({ template }) => template);
}

/** Whether the hidden tests pass on the source, with these templates reduced to their outlines. */
async function passOn(
  { project, limits }: Analysis,
  { hiding, trees }: Omit<Cut, 'unfit'>,
  outlines: readonly Outline[],
): Promise<boolean> {
  const bare = outlines.map(
    ({ template, parts }) => [template.file, textFile(parts.map(({ code }) => code).join('\n'))] as const,
  );
  const solved = applyEdits(trees.solved, new Map(bare));
  const hidden = hiding.tests.flatMap(({ stableCases }) => stableCases);
  const run = await runOnSource({ tests: project.tests, limits, trees: { ...trees, solved } }, hidden);
  return hidden.every((test) => passed(run, test));
}

function secretsOf({ graph }: Analysis, { candidate, trees }: Omit<Cut, 'unfit'>): Secrets {
  const required = findInterface(graph, candidate, []);
  const removed = [...candidate.removed].map((node) => ({ ...node, interface: required.has(node) }));
  return findSecrets({ codebase: graph.codebase, removed, workspace: trees.workspace, privateNames: [] });
}
