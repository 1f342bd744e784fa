import { groupBy } from '../../../base/collections.js';
import type { TreeFile } from '../../../tree/tree.js';
import type { FileReplacement } from '../../seam/rewriter.js';
import { SourceText } from '../../shared/edit/source-text.js';
import { parse } from './parse.js';
import { type AstNode, isDocstring } from './tree.js';

/** A syntax node that knows its file and what is around it. */
export class Site {
  readonly children: Site[] = [];

  constructor(
    readonly file: ParsedFile,
    readonly node: AstNode,
    readonly parent: Site | undefined,
  ) {}

  get text(): string {
    return this.file.textOf(this.node);
  }

  get type(): string {
    return this.node.type;
  }

  get line(): number {
    return this.node.row + 1;
  }

  get range(): { start: number; end: number } {
    return { start: this.node.start, end: this.node.end };
  }

  /** Its children, without keywords and punctuation. */
  get parts(): Site[] {
    return this.children.filter(({ node }) => node.named);
  }

  get isDocstring(): boolean {
    return isDocstring(this.within('expression_statement')?.node);
  }

  /** The function or class in whose body it stands. A definition's own name stands outside it. */
  get scope(): Site | undefined {
    const start =
      this.node.field === 'name' && this.parent?.type.endsWith('_definition') ? this.parent : this;
    return start.ancestors.find(({ type }) => type === 'function_definition' || type === 'class_definition');
  }

  /** Innermost first. */
  get ancestors(): Site[] {
    const found: Site[] = [];
    for (let next = this.parent; next; next = next.parent) found.push(next);
    return found;
  }

  get descendants(): Site[] {
    return this.children.flatMap((child) => [child, ...child.descendants]);
  }

  field(name: string): Site | undefined {
    return this.children.find(({ node }) => node.field === name);
  }

  within(type: string): Site | undefined {
    return this.ancestors.find((each) => each.type === type);
  }

  /** Replaces it, or the part of it from `start` to `end`. */
  replace(text: string, start = 0, end = this.node.end - this.node.start): FileReplacement {
    return { file: this.file.path, start: this.node.start + start, end: this.node.start + end, text };
  }

  append(text: string): FileReplacement {
    return { file: this.file.path, start: this.node.end, end: this.node.end, text };
  }
}

export class ParsedFile {
  readonly source: SourceText;
  /** None if it cannot be parsed. */
  readonly sites: Site[] = [];
  readonly #byType: ReadonlyMap<string, Site[]>;

  constructor(
    readonly path: string,
    { bytes }: Pick<TreeFile, 'bytes'>,
  ) {
    this.source = new SourceText(bytes);
    const root = parse(this.source.text);
    const pending = root ? [new Site(this, root, undefined)] : [];
    for (let site = pending.pop(); site; site = pending.pop()) {
      this.sites.push(site);
      for (const child of site.node.children) site.children.push(new Site(this, child, site));
      for (const child of site.children.toReversed()) pending.push(child);
    }
    this.#byType = groupBy(this.sites, ({ type }) => type);
  }

  ofType(type: string): Site[] {
    return this.#byType.get(type) ?? [];
  }

  textOf(node: AstNode | undefined): string {
    return node ? this.source.slice(node) : '';
  }
}
