// Search, tabs, figures and tables, which several views share.
import type { ComponentChildren } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { useKeys } from '../shell/keys.js';
import { Icon } from './icon.js';
import './controls.css';

const TYPING_PAUSE_MS = 200;

interface SearchProps {
  readonly label: string;
  readonly value: string;
  readonly onSearch: (text: string) => void;
}

/** Searches when typing pauses. The `/` key goes to it. */
export function SearchField({ label, value, onSearch }: SearchProps) {
  const field = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState<string>();
  const search = useRef(onSearch);
  search.current = onSearch;
  useKeys({ '/': () => field.current?.focus() });
  useEffect(() => {
    if (typed === undefined) return;
    const timer = setTimeout(() => {
      search.current(typed);
      setTyped((latest) => (latest === typed ? undefined : latest));
    }, TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  return (
    <div class="search-field">
      <Icon name="search" />
      <input
        ref={field}
        type="search"
        aria-label={label}
        placeholder={label}
        value={typed ?? value}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
    </div>
  );
}

interface TabsProps {
  readonly label: string;
  readonly current: string;
  readonly links: Readonly<Record<string, string>>;
}

export function Tabs({ label, current, links }: TabsProps) {
  return (
    <nav class="subviews" aria-label={label}>
      {Object.entries(links).map(([name, link]) => (
        <a key={name} href={link} aria-current={name === current ? 'page' : undefined}>
          {name}
        </a>
      ))}
    </nav>
  );
}

export function Figures({ of }: { of: Readonly<Record<string, string | number>> }) {
  return (
    <dl class="figures">
      {Object.entries(of).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value.toLocaleString('en')}</dd>
        </div>
      ))}
    </dl>
  );
}

/** Names with their values. One without a value is left out. */
export function Facts({ of }: { of: Readonly<Record<string, ComponentChildren>> }) {
  return (
    <dl class="fact-list">
      {Object.entries(of)
        .filter(([, value]) => value)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

interface TableProps {
  readonly label: string;
  readonly columns: readonly string[];
  readonly children: ComponentChildren;
}

export function Table({ label, columns, children }: TableProps) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling frame must be reachable by keyboard
    <section class="table-frame" aria-label={label} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {columns.map((name) => (
              <th key={name} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </section>
  );
}
