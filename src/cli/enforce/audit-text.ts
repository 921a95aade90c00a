import { truncated } from '../../base/wording.js';
import { oneLine } from '../../formats/text.js';
import type { AuditReport } from '../../rules/index.js';
import { explainFinding, type Finding, type RuleRow } from '../../rules/index.js';
import { styled } from '../output.js';

const COLOURS = { error: 'red', warning: 'yellow', note: 'cyan' } as const;
const RULE_CHARACTERS = 70;
const MOST_MINOR_RULES = 10;

export function auditText(report: AuditReport): string {
  const unjudged = report.rules.filter(({ state }) => state === 'not_checkable' || state === 'excepted');
  // A log may hold hundreds of advisory rules in words alone, which would bury the findings.
  const minor = unjudged.filter(({ state, level }) => state === 'not_checkable' && level !== 'error');
  const unlisted = new Set(minor.length > MOST_MINOR_RULES ? minor : []);
  const closing = [
    ...unjudged.filter((row) => !unlisted.has(row)).map(ruleLine),
    ...(unlisted.size > 0
      ? [styled('dim', `not_checkable: ${unlisted.size} that cannot block; --json lists them`)]
      : []),
    formatTally(report),
  ].join('\n');
  return [...report.findings.map(findingText), closing].join('\n\n');
}

function findingText(finding: Finding): string {
  const { level, path, line, detail } = finding;
  const name = path !== null && /\p{Cc}/u.test(path) ? JSON.stringify(path) : path;
  const place = name === null ? '' : `${name}${line === null ? '' : `:${line}`}: `;
  const head = `${place}${styled(COLOURS[level], level)}: ${detail.replaceAll('\n', ' ')}`;
  return [head, ...explainFinding(finding)].join('\n  ');
}

function ruleLine({ id, state, kind, rule, why, excepted_by }: RuleRow): string {
  const words = truncated(rule, RULE_CHARACTERS);
  return styled('dim', oneLine(`${state}: ${kind} ${id}: ${words} (${why ?? `by ${excepted_by.join(', ')}`})`));
}

/** One line on what was judged, and how the rules and couplings fared. */
export function formatTally({ ok, judged, files, rules }: AuditReport): string {
  const counts = new Map<string, number>();
  for (const { state } of rules) counts.set(state, (counts.get(state) ?? 0) + 1);
  const states = [...counts].map(([state, count]) => `${count} ${state}`).join(', ') || 'no active rule or coupling';
  const verdict = ok ? '' : ` ${styled('red', 'Blocked.')}`;
  return `Audited ${judged}, ${files} ${files === 1 ? 'file' : 'files'}: ${states}.${verdict}`;
}
