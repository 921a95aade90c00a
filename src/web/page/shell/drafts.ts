// What a person has typed and not sent. It outlasts a followed link and a reload, and goes with the tab.
import { createContext } from 'preact';
import { useContext, useState } from 'preact/hooks';
import { withStorage } from './preference.js';

/** Names the item or entry that the fields inside belong to. Give the provider the same `key`. */
export const DraftScope = createContext('');

const prefix = (scope: string): string => `tiebreak.draft\n${scope}\n`;

export function useDraft(name: string, initial = ''): [string, (text: string) => void] {
  const key = prefix(useContext(DraftScope)) + name;
  const [typed, setTyped] = useState(() => withStorage(() => sessionStorage.getItem(key)));
  const keep = (text: string) => {
    setTyped(text);
    withStorage(() => sessionStorage.setItem(key, text));
  };
  return [typed ?? initial, keep];
}

export function dropDrafts(scope: string): void {
  const keys = withStorage(() => Object.keys(sessionStorage)) ?? [];
  for (const key of keys) if (key.startsWith(prefix(scope))) sessionStorage.removeItem(key);
}
