import type { VNode } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import type { Row } from '../../data.js';
import { useKeys } from '../shared/keys.js';
import { facetsOf, type TableQuery } from './query.js';

interface Props {
  tasks: readonly Row[];
  query: TableQuery;
  setQuery(query: TableQuery): void;
}

export function Filters({ tasks, query, setQuery }: Props): VNode {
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
        value={query.search}
        onInput={({ currentTarget }) => setQuery({ ...query, search: currentTarget.value })}
      />
      {facets.map(([name, values]) => (
        <select
          key={name}
          aria-label={name}
          value={query.facets[name] ?? ''}
          onChange={({ currentTarget }) =>
            setQuery({ ...query, facets: { ...query.facets, [name]: currentTarget.value } })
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
