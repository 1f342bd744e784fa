import { type PlotOptions, plot } from '@observablehq/plot';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

/** Drawn anew at each width, so that its labels keep their size. */
export function Chart({ options }: { options: PlotOptions }): VNode {
  const holder = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = holder.current;
    if (!element) return;
    let width = 0;
    const draw = (): void => {
      if (element.clientWidth === width) return;
      width = element.clientWidth;
      element.replaceChildren(plot({ width, height: 190, style: { fontSize: '12px' }, ...options }));
    };
    draw();
    addEventListener('resize', draw);
    return () => removeEventListener('resize', draw);
  }, [options]);
  return <div class="chart" ref={holder} />;
}
