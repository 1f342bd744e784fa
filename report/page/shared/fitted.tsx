import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

function stackIfNeeded(holder: HTMLElement | null): void {
  if (!holder) return;
  // Measuring takes the rows apart, which would move them.
  const { scrollTop } = holder;
  holder.removeAttribute('data-stacked');
  holder.toggleAttribute('data-stacked', holder.scrollWidth > holder.clientWidth);
  holder.scrollTop = scrollTop;
}

/** Holds a table, and stacks each row's cells under their labels where the columns do not fit. */
export function Fitted({ children }: { children: ComponentChildren }): VNode {
  const holder = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => stackIfNeeded(holder.current));
  useLayoutEffect(() => {
    // Not at once: an observer must not resize what it observes.
    const observer = new ResizeObserver(() => requestAnimationFrame(() => stackIfNeeded(holder.current)));
    if (holder.current) observer.observe(holder.current);
    return () => observer.disconnect();
  }, []);
  return (
    <div class="scroll" ref={holder}>
      {children}
    </div>
  );
}
