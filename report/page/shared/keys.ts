import { useLayoutEffect } from 'preact/hooks';

/** Runs an action for each key, except while the user types or uses one of the browser's own shortcuts. */
export function useKeys(actions: Readonly<Record<string, () => void>>): void {
  useLayoutEffect(() => {
    function onKey(event: KeyboardEvent): void {
      const { key, target, ctrlKey, metaKey, altKey } = event;
      if (ctrlKey || metaKey || altKey) return;
      if (target instanceof HTMLInputElement || target instanceof HTMLSelectElement) {
        if (key === 'Escape' || key === 'Enter') target.blur();
        // A dropdown takes letters too, to find its options.
        if (key !== '/' || target instanceof HTMLInputElement) return;
      }
      if (!Object.hasOwn(actions, key)) return;
      event.preventDefault();
      actions[key]?.();
    }
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  });
}
