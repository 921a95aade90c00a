// A rule's check as data: the kinds that there are, and how each is written as a flag.
import { shellLine } from '../formats/shell.js';
import type { Entry } from './entry.js';

export type Check = NonNullable<Entry['check']>;

/** The keys that say what is checked. `paths` and `example` only qualify them. */
export const CHECK_KINDS = [
  ...(['forbid', 'require', 'command'] as const),
  ...(['forbid_dependency', 'forbid_import', 'forbid_code', 'frozen'] as const),
];

const CHECK_KEYS = [...CHECK_KINDS, 'example', 'paths'] as const;

/** Keys that are misspelt, or that a later version wrote. A rule that has one must never show as passed. */
export function listUnknownChecks({ check }: Entry): string[] {
  return Object.keys(check ?? {}).filter((key) => !CHECK_KEYS.some((known) => known === key));
}

/** The flags that would set a check, such as `--forbid-import ioredis --paths src`. */
export function formatCheck(check: Check): string {
  return shellLine(
    CHECK_KEYS.flatMap((key) => {
      const [flag, value] = [`--${key === 'command' ? 'check-command' : key.replace('_', '-')}`, check[key]];
      return !value ? [] : value === true ? [flag] : [flag, String(value)];
    }),
  );
}
