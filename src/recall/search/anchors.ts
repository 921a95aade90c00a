import type { Entry, Log } from '../../decisions/index.js';
import { pathMatcher } from '../../formats/glob.js';
import { claimsOf, naming } from '../governing.js';

/** The entries, of any status, that cover one of these files or folders, lie inside it, or name it in their text. */
export function anchoredBy({ entries }: Pick<Log, 'entries'>, targets: readonly string[]): Entry[] {
  const paths = targets.filter((target) => target !== '');
  if (paths.length === 0) return [];
  const isInside = pathMatcher(paths);
  // A bare folder name such as `test` is an ordinary word too.
  const names = paths.filter((path) => /[./]/.test(path));
  const covering = new Set(naming(entries, paths).map(({ entry }) => entry));
  return entries.filter((entry) => {
    if (covering.has(entry) || claimsOf(entry).some(({ pattern }) => isInside(pattern))) return true;
    const text = [entry.rule, entry.title, entry.rationale, entry.context].join('\n');
    return names.some((name) => text.includes(name));
  });
}
