import { type Entry, exceptionCommand, summarizeEntry } from '../../decisions/index.js';
import { oneLine } from '../../formats/text.js';
import { getLevel, type Level, type Problem, type RuleState, type Verdict } from './verdict.js';

export interface Finding {
  /** The id of the rule or coupling. */
  readonly entry: string;
  /** Only an error blocks. */
  readonly level: Level;
  readonly path: string | null;
  readonly line: number | null;
  /** All that follows, as one text. */
  readonly message: string;
  readonly detail: string;
  /** Such as `required rule` or `hard coupling`. */
  readonly kind: string;
  readonly rule: string;
  readonly reason: string;
  readonly target?: string;
  readonly output?: string;
  readonly hints: readonly string[];
  readonly exception_command: string | null;
}

export interface RuleRow {
  readonly id: string;
  readonly state: RuleState;
  readonly kind: string;
  /** The level of a violation. */
  readonly level: Level;
  readonly rule: string;
  readonly reason: string;
  readonly why?: string;
  readonly excepted_by: readonly string[];
}

export function toFinding(entry: Entry, problem: Problem, issue: string | undefined, hints: string[] = []): Finding {
  const { level, path = null, line = null, detail, target, output, causes } = problem;
  const exception_command = causes && level !== 'note' ? exceptionCommand(entry, causes, issue) : null;
  const parts = { detail, ...describeEntry(entry), target, output, hints, exception_command };
  const message = [detail, ...explainFinding({ entry: entry.id, ...parts })].join('\n');
  return { entry: entry.id, level, path, line, message, ...parts };
}

/** The lines that follow a finding's detail. */
export function explainFinding(finding: Omit<Finding, 'level' | 'path' | 'line' | 'message'>): string[] {
  const { entry, kind, rule, reason, output, hints, exception_command } = finding;
  return [
    ...(output ? output.split('\n').map((line) => `| ${line}`) : []),
    `${kind.charAt(0).toUpperCase()}${kind.slice(1)} ${entry}: ${rule}`,
    ...(reason ? [`Reason: ${reason}`] : []),
    ...hints,
    ...(exception_command ? [`To ask for an exception: ${exception_command}`] : []),
  ];
}

function describeEntry(entry: Entry): Pick<Finding, 'kind' | 'rule' | 'reason'> {
  return {
    kind: `${entry.type === 'coupling' ? entry.tier : entry.enforcement} ${entry.type}`,
    rule: oneLine(summarizeEntry(entry)),
    reason: oneLine(entry.rationale),
  };
}

const LEVELS: readonly Level[] = ['error', 'warning', 'note'];
const STATES: readonly RuleState[] = ['broken', 'violated', 'not_checkable', 'excepted', 'passed'];

/** Gravest first. What two versions of one entry both find is listed once. */
export function distinctFindings(findings: readonly Finding[]): Finding[] {
  const sorted = findings.toSorted((one, other) => LEVELS.indexOf(one.level) - LEVELS.indexOf(other.level));
  const seen = new Set<string>();
  return sorted.filter(({ entry, path, line, detail }) => {
    const key = JSON.stringify([entry, path, line, detail]);
    return !seen.has(key) && seen.add(key);
  });
}

/** One row for each id, with the worst state that any of its checks reached. */
export function toRuleRows(verdicts: readonly Verdict[]): RuleRow[] {
  const worst = new Map<string, Verdict>();
  for (const verdict of verdicts) {
    const known = worst.get(verdict.entry.id);
    if (!known || STATES.indexOf(verdict.state) < STATES.indexOf(known.state)) worst.set(verdict.entry.id, verdict);
  }
  return [...worst.values()].map(({ entry, state, why, exceptedBy = [] }) => ({
    id: entry.id,
    state,
    level: getLevel(entry),
    ...describeEntry(entry),
    why,
    excepted_by: exceptedBy.map(({ id }) => id),
  }));
}
