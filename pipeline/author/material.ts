import { z } from 'zod';
import { groupBy, unique } from '../../base/collections.js';
import { codeSpan } from '../../base/markdown.js';
import type { TaskTrees } from '../../dataset/files/task-trees.js';
import { SCRATCH_PACKAGE, type Task, type TaskFiles } from '../../dataset/schema/task.js';
import { functionOfTest, type TestId } from '../../dataset/schema/test-id.js';
import { isFraming } from '../revise/apply.js';
import { type Part, partsOf } from '../revise/passages.js';

/** A fact of the generated statement. */
export interface GeneratedFact {
  id: string;
  part: Part;
  /** `fixed` is always included, and `preamble`, what the examples share, whenever one of them is. */
  role: 'fixed' | 'preamble' | 'optional';
}

/** A test function, under a short id that saves the writer from spelling out its cases. */
export interface GradedTest {
  id: string;
  name: TestId;
  cases: TestId[];
  /** False where it passes without the feature, and nothing was observed of it. */
  needsFact: boolean;
}

/** Lines of the reference that tests check, and that the generated statement does not show. */
export interface Branch {
  definition: string;
  code: string[];
  tests: TestId[];
}

/** All that a writer is given of one task. */
export interface Material {
  /** With the generated statement, whoever has revised it since. */
  files: TaskFiles;
  trees: TaskTrees;
  /** In reading order. */
  facts: GeneratedFact[];
  tests: GradedTest[];
  unstated: Branch[];
  literals: string[];
  /** Private names that the tests use. */
  privateNames: string[];
}

const texts = z.array(z.string()).catch([]);
const branchSchema = z.object({ definition: z.string(), lines: texts, tests: texts });
const evidenceSchema = z.object({
  literals: z
    .object({ literals: texts, unstated: z.array(branchSchema).catch([]) })
    .catch({ literals: [], unstated: [] }),
  black_box: z.object({ private_names: texts }).catch({ private_names: [] }),
});

export function gatherMaterial(files: TaskFiles, trees: TaskTrees): Material {
  const { literals, black_box } = evidenceSchema.parse(files.task.gates);
  return {
    files,
    trees,
    facts: generatedFacts(files),
    tests: gradedTests(files),
    unstated: literals.unstated.map(({ definition, lines, tests }) => ({
      definition,
      tests,
      code: lines.flatMap((key) => lineAt(trees, key) ?? []),
    })),
    literals: literals.literals,
    privateNames: black_box.private_names,
  };
}

function generatedFacts(files: TaskFiles): GeneratedFact[] {
  const left = [...files.facts];
  return partsOf(files, files.task.id).flatMap((part) => {
    const index = left.findIndex(
      ({ text, symbols }) => text === part.text && `${symbols}` === `${part.symbols}`,
    );
    return index < 0
      ? []
      : left.splice(index, 1).map(({ id }) => ({ id, part, role: roleOf(part, files.task) }));
  });
}

function roleOf({ kind, text, symbols, tests }: Part, { level }: Task): GeneratedFact['role'] {
  // From scratch, one fact names the package to write and what is installed.
  const isSetting =
    level === 2 &&
    kind === 'purpose' &&
    text.includes(codeSpan(SCRATCH_PACKAGE)) &&
    /\bworkspace\b/.test(text);
  if (kind === 'signature' || kind === 'location' || isSetting) return 'fixed';
  return kind === 'example' && symbols.length + tests.length === 0 ? 'preamble' : 'optional';
}

function gradedTests({ task, facts }: TaskFiles): GradedTest[] {
  const needed = new Set([
    ...task.fail_to_pass,
    ...facts.flatMap((fact) => (isFraming(fact) ? [] : fact.tests)),
  ]);
  const graded = unique([...task.fail_to_pass, ...task.hidden_pass_to_pass]);
  return [...groupBy(graded, functionOfTest)].map(([name, cases], index) => ({
    id: `t${index + 1}`,
    name,
    cases,
    needsFact: cases.some((test) => needed.has(test)),
  }));
}

/** `key` is `path:line`. */
function lineAt({ solved }: TaskTrees, key: string): string | undefined {
  const colon = key.lastIndexOf(':');
  const lines = solved
    .get(key.slice(0, colon))
    ?.bytes.toString()
    .split(/\r\n?|\n/);
  return lines?.[Number(key.slice(colon + 1)) - 1]?.trim();
}
