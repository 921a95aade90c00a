import type { ComponentChildren } from 'preact';

interface Props<T> {
  title: string;
  items: readonly T[];
  /** The rest are folded away. */
  shown?: number;
  show: (item: T) => ComponentChildren;
}

export function FactList<T>({ title, items, shown = 8, show }: Props<T>) {
  if (items.length === 0) return null;
  const list = (part: readonly T[]) => (
    <ul class="plain-list">
      {part.map((item, index) => (
        <li key={index}>{show(item)}</li>
      ))}
    </ul>
  );
  return (
    <div>
      <h3 class="eyebrow">{title}</h3>
      {list(items.slice(0, shown))}
      {items.length > shown && (
        <details>
          <summary>{items.length - shown} more</summary>
          {list(items.slice(shown))}
        </details>
      )}
    </div>
  );
}
