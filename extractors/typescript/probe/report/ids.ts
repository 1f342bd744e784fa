import { basename } from 'node:path';
import { escapeTitle, fileOfTest } from '../../../../dataset/schema/test-id.js';

const MAX_CASE = 120;

/** Gives each test its id: that of the call that declared it, and a case where one call declares several. */
export class TestIds {
  readonly #given = new Set<string>();
  readonly #repeats = new Map<string, number>();

  constructor(private readonly workspace: string) {}

  next(file: string, call: string | undefined, rawTitles: readonly string[]): string {
    const titles = rawTitles.map((title) => String(title).replaceAll(this.workspace, '.'));
    // The file that runs may have been compiled from the one that holds the call.
    const isMarked = call !== undefined && stemOf(fileOfTest(call)) === stemOf(file);
    const name = isMarked ? call : [file, ...titles.map(escapeTitle)].join('::');
    const written = name.split('::').slice(1);
    const computed = isMarked
      ? titles.filter((title) => !written.includes(escapeTitle(title)))
      : ['indirect'];
    const label = computed
      .join(' > ')
      .slice(0, MAX_CASE)
      .replace(/[\s\p{Cc}\p{Cs}]+/gu, ' ')
      .trim();

    const key = `${name}[${label}`;
    for (let ordinal = (this.#repeats.get(key) ?? 0) + 1; ; ordinal++) {
      const numbered = ordinal === 1 ? label : `${label} #${ordinal}`.trim();
      const id = numbered ? `${name}[${numbered}]` : name;
      if (this.#given.has(id)) continue;
      this.#given.add(id);
      this.#repeats.set(key, ordinal);
      return id;
    }
  }
}

function stemOf(path: string): string {
  return basename(path).replace(/\.\w+$/, '');
}
