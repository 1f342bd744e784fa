import type { ComponentChildren, VNode } from 'preact';
import type { BarData } from '../../data.js';
import { Fitted } from './fitted.js';
import { number } from './format.js';

interface CardProps {
  title: string;
  note?: string;
  children: ComponentChildren;
}

export function Card({ title, note, children }: CardProps): VNode {
  return (
    <section class="card">
      <h2>{title}</h2>
      {note && <p class="note">{note}</p>}
      {children}
    </section>
  );
}

const TONES: ReadonlyMap<string, string> = new Map([
  ...['accepted', 'passed', 'resolved', 'interface'].map((word) => [word, 'good'] as const),
  ...['rejected', 'failed', 'unresolved', 'tampered', 'suspicious', 'error'].map(
    (word) => [word, 'bad'] as const,
  ),
]);

export function Badge({
  word,
  tone,
  title,
}: {
  word: string;
  tone?: 'warn' | 'pending';
  title?: string;
}): VNode {
  return (
    <span title={title} class={`badge ${TONES.get(word) ?? ''} ${tone ?? ''}`}>
      {word}
    </span>
  );
}

export function Bar({ label, count, most }: BarData & { most: number }): VNode {
  return (
    <span class="bar">
      <span>{label}</span>
      <span class="track">
        <span style={{ width: `${(100 * count) / Math.max(1, most)}%` }} />
      </span>
      <span class="number">{number(count)}</span>
    </span>
  );
}

export function Bars({ bars }: { bars: readonly BarData[] }): VNode {
  const most = Math.max(...bars.map(({ count }) => count));
  return (
    <div>
      {bars.map((bar) => (
        <Bar key={bar.label} {...bar} most={most} />
      ))}
    </div>
  );
}

interface TableProps {
  head: readonly string[];
  rows: readonly (readonly ComponentChildren[])[];
}

/** Columns of numbers are aligned right. */
export function Table({ head, rows }: TableProps): VNode {
  const align = (column: number): string => (typeof rows[0]?.[column] === 'number' ? 'number' : '');
  return (
    <Fitted>
      <table class={head.length > 2 ? 'wide' : ''}>
        <thead>
          <tr>
            {head.map((heading, column) => (
              <th key={column} class={align(column)}>
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index}>
              {row.map((cell, column) => (
                <td key={column} class={align(column)} data-label={head[column]}>
                  {typeof cell === 'number' ? number(cell) : cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Fitted>
  );
}

export function Figures({ figures }: { figures: Readonly<Record<string, string | null>> }): VNode {
  return (
    <dl class="figures">
      {Object.entries(figures).map(
        ([label, value]) =>
          value !== null && (
            <div key={label}>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
