import { useState } from 'preact/hooks';

function read(key: string): unknown {
  try {
    return JSON.parse(sessionStorage.getItem(key) ?? 'null');
  } catch {
    return null;
  }
}

/** State that this tab keeps through a reload, where the browser allows it. `isValid` checks what it kept. */
export function usePlace<T>(
  name: string,
  initial: T,
  isValid = (kept: unknown): boolean => typeof kept === typeof initial,
): [T, (value: T) => void] {
  const key = `featcarve/1/${location.pathname}/${name}`;
  const [value, setValue] = useState<T>(() => {
    const kept = read(key);
    return kept !== null && isValid(kept) ? (kept as T) : initial;
  });
  function keep(next: T): void {
    setValue(next);
    try {
      sessionStorage.setItem(key, JSON.stringify(next));
    } catch {
      // The page already says that nothing can be stored.
    }
  }
  return [value, keep];
}
