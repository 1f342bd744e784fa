import { codeBlock } from '../../base/markdown.js';
import { fileOfTest, type TestId } from '../../dataset/schema/test-id.js';
import { shortened } from '../../execution/model/prompt.js';
import type { GeneratedFact, Material } from './material.js';

/** Two patches of this length and the notes fit a context of 128,000 tokens. */
const CHARACTERS_OF_A_PATCH = 140_000;
/** Of a file that holds neither the feature nor a graded test, such as a snapshot. */
const CHARACTERS_OF_OTHER_FILES = 8000;

const MARKS: Record<GeneratedFact['role'], string> = {
  fixed: ' always included',
  preamble: ' included with any example',
  optional: '',
};

/** The reference and the hidden tests, for a writer that cannot open files. */
export function showPatches({ files: { task, goldPatch, testsPatch }, tests }: Material): string {
  const ofFeature = task.removed.map(({ file }) => file);
  const ofTests = tests.map(({ name }) => fileOfTest(name));
  return [
    part('The reference solution', codeBlock(abridged(goldPatch, ofFeature), 'diff')),
    part('The hidden tests', codeBlock(abridged(testsPatch, ofTests), 'diff')),
  ].join('\n\n');
}

/** All the material but the patches. */
export function showNotes(material: Material): string {
  const { files, facts, tests, unstated, literals, privateNames } = material;
  const { repo, level, language } = files.task;
  const setting =
    level === 1
      ? 'The programmer gets the repository without what the two patches add.'
      : 'The programmer writes the feature from scratch, in an empty folder, and sees nothing of the project.';
  const graded = tests.map(({ id, name, cases, needsFact }) => {
    const count = cases.length > 1 ? ` (${cases.length} cases)` : '';
    return `${id}: ${name}${count}${needsFact ? '' : ' (passes without the feature, so no fact need list it)'}`;
  });
  const branches = unstated.map(
    ({ definition, code, tests }) =>
      `In ${definition}, checked by ${idsOf(material, tests)}:\n${codeBlock(code.join('\n'))}`,
  );
  return [
    part(
      'The project',
      `${files.task.variant ? 'A private project' : repo.name}, in ${language}. ${setting}`,
    ),
    part('The graded tests', 'Any other test in the patch is not graded.', graded.join('\n')),
    part(
      'The generated facts',
      'Their examples were recorded from the reference, and are exact.',
      ...facts.map((fact) => showFact(material, fact)),
    ),
    branches.length > 0 &&
      part(
        'What the generated facts leave unstated',
        'Tests check these lines, and no generated fact shows their effect. State what a caller sees of each.',
        ...branches,
      ),
    literals.length > 0 &&
      part(
        'Literals that the issue must state',
        'Tests demand these texts, given here as JSON. Each must stand in the issue exactly, with its meaning.',
        literals.map((literal) => JSON.stringify(literal)).join('\n'),
      ),
    privateNames.length > 0 &&
      part(
        'Private names that tests use',
        `You may use these, and must explain them: ${privateNames.join(', ')}.`,
      ),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function part(heading: string, ...paragraphs: string[]): string {
  return [`# ${heading}`, ...paragraphs].join('\n\n');
}

function showFact(material: Material, { id, part, role }: GeneratedFact): string {
  const { kind, symbols, tests, text } = part;
  const listed = role === 'optional' && tests.length > 0 ? ` tests="${idsOf(material, tests)}"` : '';
  return `<fact id="${id}" kind="${kind}" about="${symbols.join(', ')}"${listed}${MARKS[role]}>\n${text}\n</fact>`;
}

function idsOf({ tests }: Material, some: readonly TestId[]): string {
  const wanted = new Set(some);
  const ids = tests.flatMap(({ id, cases }) => (cases.some((test) => wanted.has(test)) ? id : []));
  return ids.length === tests.length && ids.length > 1 ? 'all' : ids.join(', ');
}

/** The files that matter come first, so that bulky data cannot push them out. */
function abridged(patch: Buffer, paths: readonly string[]): string {
  const diffs = patch
    .toString()
    .split(/^(?=diff --git )/m)
    .map((diff) =>
      diff
        .replace(/^index .*\n/m, '')
        .replace(/^(GIT binary patch)\n.*/ms, '$1')
        .trimEnd(),
    );
  const matters = (diff: string): boolean => paths.some((path) => diff.split('\n', 1)[0]?.includes(path));
  const others = diffs
    .filter((diff) => !matters(diff))
    .map((diff) => shortened(diff, CHARACTERS_OF_OTHER_FILES));
  return shortened([...diffs.filter(matters), ...others].join('\n'), CHARACTERS_OF_A_PATCH);
}
