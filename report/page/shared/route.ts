import { useLayoutEffect, useState } from 'preact/hooks';

/** What the address names after its `#`, so that a reload and a link keep the place. */
export interface Route {
  view: string;
  task: string | undefined;
}

export function taskLink(id: string): string {
  return `#tasks/${id}`;
}

/** Stepping through tasks replaces the address, so that Back leads out of them. */
export function goTo(link: string, how: 'push' | 'replace' = 'push'): void {
  if (how === 'push') location.assign(link);
  else location.replace(link);
  // The browser's own event comes later, and the next key may be quicker.
  dispatchEvent(new Event('hashchange'));
}

export function useRoute(): Route {
  const [hash, setHash] = useState(location.hash);
  useLayoutEffect(() => {
    const update = (): void => setHash(location.hash);
    addEventListener('hashchange', update);
    return () => removeEventListener('hashchange', update);
  }, []);
  const [view, task] = hash.slice(1).split('/');
  return { view: view || 'overview', task };
}
