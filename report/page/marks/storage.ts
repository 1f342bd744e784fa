import type { Index } from '../../data.js';
import { ACTIONS, type Action, type Mark } from './mark.js';

/** Entries for each task, so that two tabs cannot overwrite each other's marks. Earlier reports wrote only the first. */
function keysOf({ key }: Index, id: string): [mark: string, context: string] {
  return [`featcarve/1/${key}/${id}`, `featcarve/1/${key}/${id}/context`];
}

/** Every local file shares the storage, so what it holds is checked before it reaches a command. */
export function readMark(index: Index, id: string): Mark | undefined {
  const [mark, context] = keysOf(index, id);
  const [, action, why = ''] = localStorage.getItem(mark)?.match(/^(accept|reject|reset) (.*)$/s) ?? [];
  if (!action) return undefined;
  const [curated, ...words] = (localStorage.getItem(context) ?? '').split(' ');
  const known = ACTIONS.filter((each) => words.includes(each));
  return { action: action as Action, why, known, curated: Number(curated) || 0 };
}

export function writeMark(index: Index, id: string, mark: Mark | undefined): void {
  const keys = keysOf(index, id);
  if (!mark) {
    for (const key of keys) localStorage.removeItem(key);
    return;
  }
  localStorage.setItem(keys[1], [mark.curated, ...mark.known].join(' '));
  localStorage.setItem(keys[0], `${mark.action} ${mark.why}`);
}
