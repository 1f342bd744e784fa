import { z } from 'zod';
import { groupBy } from '../../base/collections.js';
import type { TaskTrees } from '../../dataset/files/task-trees.js';
import type { Task, TaskFiles } from '../../dataset/schema/task.js';
import type { Codebase } from '../../extractors/seam/codebase.js';
import type { Project } from '../../extractors/seam/project.js';
import { findViolations, judgeBlackBox } from '../gates/black-box.js';
import { significantLines } from '../gates/copies.js';
import { type HiddenCode, judgeLeak } from '../gates/leak.js';
import { isStated, judgeLiterals } from '../gates/literals.js';
import { storedSecrets } from '../gates/secrets.js';
import type { Passage } from '../statement/render.js';
import { hiddenDefinitions } from '../verify/stored-gates.js';
import { closest, isBeside } from './match-parts.js';
import { partsOf } from './passages.js';

export interface Problem {
  gate: 'literals' | 'leak' | 'black_box';
  message: string;
  /** The index of the offending draft. For something that is missing, the nearest to where it stood, if any is near. */
  draft?: number;
  /** Its line in that draft's text, from 0, or the heading above the draft. */
  offset?: number | 'heading';
}

type Specs = Readonly<Record<string, string>>;

/** The gates that read only a statement, for one stored task. */
export interface TextGates {
  judge(specs: Specs): Task['gates'];
  /** Empty if the gates pass. `drafts` are what the statements were made of. */
  findProblems(specs: Specs, drafts: readonly Passage[]): Problem[];
}

const MAX_QUOTE = 200;

const namesSchema = z.array(z.object({ name: z.string() })).catch([]);

/** `generated` is the task without any revision. */
export async function openTextGates(
  project: Project,
  generated: TaskFiles,
  trees: TaskTrees,
): Promise<TextGates> {
  const { task } = generated;
  const codebase = await project.readCodebase(trees.solved, {
    tests: [...task.fail_to_pass, ...task.pass_to_pass],
    ranFiles: new Set(task.removed.map(({ file }) => file)),
  });
  const hidden = hiddenCodeOf(codebase, task);
  const secrets = storedSecrets(task, codebase, trees.workspace);
  const literals = z.array(z.string()).catch([]).parse(task.gates.literals?.literals);

  function judgeCopies(specs: Specs): Task['gates'][string] {
    // The workspace was searched when the task was verified, and what was found there still holds.
    const { gate } = judgeLeak(hidden, { workspace: new Map(), specs, installedCopies: new Map() });
    return gate.status === 'passed' ? (task.gates.leak ?? gate) : gate;
  }

  return {
    judge: (specs) => ({
      literals: judgeLiterals(literals, specs.full ?? ''),
      leak: judgeCopies(specs),
      black_box: judgeBlackBox(secrets, specs),
    }),
    findProblems(specs, drafts): Problem[] {
      const missing = literals.filter((literal) => !isStated(specs.full ?? '', literal));
      const copied = namesSchema.parse(judgeCopies(specs).copies);
      const violations = Object.values(specs).flatMap((spec) =>
        findViolations(secrets, spec).flatMap(({ line, message }) =>
          placesOf(spec.split('\n')[line - 1] ?? '', drafts).map(
            (place): Problem => ({ gate: 'black_box', message, ...place }),
          ),
        ),
      );
      const problems = [
        ...missing.map((literal) => describeMissing(literal, generated, drafts)),
        ...copied.map(({ name }) => describeCopy(name, hidden, drafts)),
        ...violations,
      ];
      // A part is in several levels.
      return [...groupBy(problems, (problem) => JSON.stringify(problem)).values()].flatMap((same) =>
        same.slice(0, 1),
      );
    },
  };
}

function hiddenCodeOf(codebase: Codebase, task: Task): HiddenCode {
  const functions = task.removed
    .filter(({ kind }) => kind === 'function' || kind === 'method')
    .map(({ file, name }) => `${file}::${name}`)
    .filter((id) => codebase.definitions.has(id));
  const tests = hiddenDefinitions(codebase, [...task.fail_to_pass, ...task.hidden_pass_to_pass]);
  return { codebase, functions, tests };
}

function describeMissing(literal: string, generated: TaskFiles, drafts: readonly Passage[]): Problem {
  const message = `The statement omits ${JSON.stringify(literal)}, which a hidden test demands.`;
  const parts = partsOf(generated, generated.task.id);
  const source =
    parts.find(({ text }) => text.includes(literal)) ?? parts.find(({ text }) => isStated(text, literal));
  if (!source) return { gate: 'literals', message };
  const near =
    closest(source, drafts) ??
    drafts.find((draft) => isBeside(draft, source)) ??
    drafts.find(({ section }) => section === source.section);
  const isShort = source.text.length <= MAX_QUOTE && !source.text.includes('\n');
  return {
    gate: 'literals',
    message: isShort ? `${message} The generated statement says: ${source.text}` : message,
    ...(near && { draft: drafts.indexOf(near) }),
  };
}

function describeCopy(name: string, { codebase, tests }: HiddenCode, drafts: readonly Passage[]): Problem {
  const body = new Set(codebase.body(name));
  const isCopied = (line: string): boolean =>
    significantLines(line, codebase.conventions).some((each) => body.has(each));
  const [most] = drafts
    .map(({ text }, draft) => ({
      draft,
      copied: text.split('\n').flatMap((line, offset) => (isCopied(line) ? offset : [])),
    }))
    .sort((a, b) => b.copied.length - a.copied.length);
  const message = tests.includes(name)
    ? `This is a copy of the hidden test ${name}. Say in words what it checks.`
    : `This is a copy of the body of ${name}. Say what it does for a caller.`;
  return { gate: 'leak', message, draft: most?.draft, offset: most?.copied[0] };
}

/** Where the drafts have a line of a statement. The title is in none of them. */
function placesOf(line: string, drafts: readonly Passage[]): Pick<Problem, 'draft' | 'offset'>[] {
  const places = drafts.flatMap(({ text }, draft) => {
    const offset = text.split('\n').findIndex((own) => own === line || `- ${own}` === line);
    return offset < 0 ? [] : { draft, offset };
  });
  if (places.length > 0) return places;
  const draft = drafts.findIndex(({ topic, heading }) => line === `### ${topic}` || line === heading);
  return [draft < 0 ? {} : { draft, offset: 'heading' }];
}
