import type { VNode } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import type { Row } from '../../data.js';
import { useKeys } from '../shared/keys.js';
import { facetsOf, type Selection } from './selection.js';

interface Props {
  tasks: readonly Row[];
  selection: Selection;
  select(selection: Selection): void;
}

export function Filters({ tasks, selection, select }: Props): VNode {
  const search = useRef<HTMLInputElement>(null);
  const facets = useMemo(() => facetsOf(tasks), [tasks]);
  useKeys({ '/': () => search.current?.select() });
  return (
    <div class="filters">
      <input
        ref={search}
        type="search"
        aria-label="Search"
        placeholder="Search by title, id, flag or reason"
        value={selection.search}
        onInput={({ currentTarget }) => select({ ...selection, search: currentTarget.value })}
      />
      {facets.map(([name, values]) => (
        <select
          key={name}
          aria-label={name}
          value={selection.facets[name] ?? ''}
          onChange={({ currentTarget }) =>
            select({ ...selection, facets: { ...selection.facets, [name]: currentTarget.value } })
          }
        >
          <option value="">{name}: all</option>
          {values.map((value) => (
            <option key={value} value={value}>
              {value}
            </option>
          ))}
        </select>
      ))}
    </div>
  );
}
