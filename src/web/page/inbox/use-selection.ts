import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { useKeys } from '../shell/keys.js';
import { href, navigate, useRoute } from '../shell/router.js';
import { findItem, type Item } from './items.js';

/** As in inbox.css. */
const ONE_PANE = '(max-width: 900px)';

interface Selection {
  /** Undefined when the open item has left the inbox. */
  readonly selected: Item | undefined;
  /** The open item's key. There is none where a narrow screen shows the list: a key must not answer what is unseen. */
  readonly key: string | undefined;
  /** Opens the next item, once this one is settled. */
  readonly moveOn: () => void;
}

/** One key answers, so a live update never puts another item in place of the one that is being read. */
export function useSelection(items: readonly Item[]): Selection {
  const { id } = useRoute();
  const unlinked = useRef<string>();
  const settledHere = useRef<string>();
  const opensFirst = !useMedia(ONE_PANE) && id === undefined;
  if (unlinked.current === settledHere.current && !items.some(({ key }) => key === unlinked.current))
    unlinked.current = undefined;
  unlinked.current = opensFirst ? (unlinked.current ?? items[0]?.key) : undefined;
  const key = id ?? unlinked.current;
  const selected = key === undefined ? undefined : findItem(items, key);
  const at = selected ? items.indexOf(selected) : -1;

  const open = (item: Item | undefined) => navigate(href('inbox', item?.key), { replace: true });
  const step = (to: number) => () => items[to] && open(items[to]);
  useKeys({ j: step(at + 1), k: step(at - 1) });

  // The reply to an action may come after the person has gone elsewhere.
  const shown = useRef<string>();
  useLayoutEffect(() => {
    shown.current = key;
    return () => {
      shown.current = undefined;
    };
  }, [key]);
  const moveOn = () => {
    settledHere.current = selected?.key;
    if (shown.current === key) open(items[at + 1] ?? items[at - 1]);
  };
  return { selected, key, moveOn };
}

/** Whether a media query matches, kept up to date. */
function useMedia(query: string): boolean {
  const [matches, setMatches] = useState(() => matchMedia(query).matches);
  useLayoutEffect(() => {
    const media = matchMedia(query);
    media.onchange = () => setMatches(media.matches);
    return () => {
      media.onchange = null;
    };
  }, [query]);
  return matches;
}
