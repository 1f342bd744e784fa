import { posix } from 'node:path';
import { groupBy } from '../../base/collections.js';
import type { Tree } from '../../tree/tree.js';
import type { Graph } from './graph.js';
import { findSpellings, type Spelling } from './spellings.js';

/** A file from which a page or a message is rendered. */
export interface Template {
  file: string;
  content: string;
  lineCount: number;
  /** It holds more than a statement can list, and so is never cut. */
  isRich: boolean;
  /** Where code, tests and other templates name it. */
  namedBy: Spelling[];
}

export interface Templates {
  all: readonly Template[];
  /** The names in their code. A function or a member with such a name may have a user that the graph does not show. */
  names: ReadonlySet<string>;
}

/** A longer list is the template over again, and no request. */
const MAX_PARTS = 20;
/** A longer template is mostly design, which a few sentences cannot ask for. */
const MAX_LINES = 60;
const QUOTED_PATH = /["']([\w./-]+)["']/g;

export function findTemplates(graph: Graph, tree: Tree): Templates {
  const { conventions, roleOf } = graph.codebase;
  const syntax = conventions.templates;
  const files = [...tree].filter(
    ([file, { mode }]) => syntax?.isTemplate(file) && mode !== 'symlink' && roleOf(file) !== 'test',
  );
  if (!syntax || files.length === 0) return { all: [], names: new Set() };

  const quoted = groupBy(findSpellings(graph, tree, QUOTED_PATH), ({ text }) => posix.basename(text));
  const spelling = (path: string): Spelling[] =>
    (quoted.get(posix.basename(path)) ?? []).filter(({ text }) => `/${path}`.endsWith(`/${text}`));
  const all = files.map(([file, { bytes }]): Template => {
    const { dir, name } = posix.parse(file);
    const whole = spelling(file).filter((each) => each.file !== file);
    // A function that sends mail is often given `reset`, and adds `.txt` and `.html` itself.
    const namedBy = whole.length > 0 ? whole : spelling(posix.join(dir, name)).filter(({ node }) => node);
    const content = bytes.toString();
    const parts = syntax.partsOf(content).filter(({ kind }) => kind !== 'structure' && kind !== 'wording');
    const lineCount = content.trimEnd().split('\n').length;
    const isRich = lineCount > MAX_LINES || new Set(parts.map(({ text }) => text)).size > MAX_PARTS;
    return { file, content, lineCount, isRich, namedBy };
  });
  return { all, names: new Set(all.flatMap(({ content }) => syntax.namesIn(content))) };
}
