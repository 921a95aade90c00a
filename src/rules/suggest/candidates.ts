import { type Entry, statementOf } from '../../decisions/index.js';

const ONE_OFF =
  /^[\s*_`"']*(?:option\s+(?:[a-z]|\d+)(?![a-z\d])|no-go\b|captured:|(?:close|cancel|defer) (?:as|the issue)\b)/i;
const ISSUE = String.raw`\b(?:BUG|FEAT|ENH|EPIC)-\d`;
// It opens with an issue, as in "Defer FEAT-12", or lists issues, or speaks of its own.
const ABOUT_AN_ISSUE = new RegExp(
  `^(?:\\S+ ){0,2}${ISSUE}|${ISSUE}.{0,40}${ISSUE}|\\bthis (?:issue|epic|child)\\b`,
  'i',
);

/** A decision that could stand as a rule: it held up, and is more than a pick or a verdict on one issue. */
export function mayBecomeRule(entry: Entry): boolean {
  const statement = statementOf(entry);
  const failed = entry.outcome?.result === 'reversed' || entry.outcome?.result === 'did_not_work';
  return statement !== '' && !failed && !ONE_OFF.test(statement) && !ABOUT_AN_ISSUE.test(statement);
}

/** Decisions of one issue are one occasion, however alike they read. */
export function occasionOf({ id, issue, source_issue_id }: Entry): string {
  return (issue || source_issue_id)?.toUpperCase().replace(/-0+(?=\d)/, '-') ?? `entry ${id}`;
}
