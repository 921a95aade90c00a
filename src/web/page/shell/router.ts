import { createStore, useStore } from './store.js';

const VIEW_NAMES = ['inbox', 'runs', 'decisions', 'map', 'review'] as const;
export type ViewName = (typeof VIEW_NAMES)[number];

/** A link is `#/VIEW/ID?QUERY`. */
export interface Route {
  /** Undefined when the link names no view of ours. */
  readonly view: ViewName | undefined;
  readonly id: string | undefined;
  readonly query: URLSearchParams;
}

type Query = Readonly<Record<string, string | readonly string[] | undefined>>;

/** The link to a view, or to one thing in it. Empty query values are left out; a list repeats its key. */
export function href(view: ViewName, id?: string, query: Query = {}): string {
  const search = new URLSearchParams();
  for (const [key, values] of Object.entries(query)) {
    for (const value of [values].flat()) if (value) search.append(key, value);
  }
  return `#/${view}${id ? `/${encodeURIComponent(id)}` : ''}${search.size > 0 ? `?${search}` : ''}`;
}

const current = createStore(parse(location.hash));
addEventListener('hashchange', () => current.set(parse(location.hash)));

export const useRoute = (): Route => useStore(current);

/** Goes to a link from `href`. With `replace`, as for typing in a filter, Back skips the step. */
export function navigate(link: string, { replace = false } = {}): void {
  history[replace ? 'replaceState' : 'pushState'](null, '', link);
  current.set(parse(link));
}

function parse(hash: string): Route {
  const [, name, id, search] = /^#\/([^/?]*)\/?([^?]*)\??(.*)$/s.exec(hash) ?? [];
  return {
    view: name ? VIEW_NAMES.find((view) => view === name) : 'inbox',
    id: id ? decode(id) : undefined,
    query: new URLSearchParams(search),
  };
}

function decode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    // A link cut short in the middle of an escape: the view says that it has no such thing.
    return text;
  }
}
