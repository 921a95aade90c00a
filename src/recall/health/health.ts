import {
  activeEntries,
  conflictFlaws,
  ENTRY_TYPES,
  type Entry,
  type EntryType,
  getStatus,
  hasExpired,
  isProvisional,
  type Log,
  readLog,
  resolveEvidence,
  STATUSES,
  type Status,
} from '../../decisions/index.js';
import { classifyFile } from '../../formats/file-kinds.js';
import { idKey, listIssueFiles } from '../../issues/index.js';
import type { Project } from '../../project/project.js';
import { type Brief, briefOf } from '../brief.js';
import { isSweep } from '../history/co-change.js';
import { dateOf, type History, lastChange } from '../history/history.js';
import { readHistory } from '../history/read-history.js';
import { filesOf, type Staleness, stalenessOf } from '../history/staleness.js';
import { type Conflict, conflictsAmong } from './conflicts.js';
import { daysDue, deciderOf, type OutcomeRow, tallyOutcomes } from './outcomes.js';
import { type Reversal, reversalFinder } from './reverted.js';

export interface Health {
  /** By status and type for all entries; by staleness for the active ones. */
  readonly counts: Record<'total' | 'unreadable' | Status | EntryType | Staleness['state'], number>;
  readonly history: Pick<History, 'state' | 'note'> & { readonly commits: number };
  /** The stalest first. `changed` names only the first few files. */
  readonly stale: (Brief & { staleness: number; files: number; changed_files: number; changed: string[] })[];
  readonly unscoped: Brief[];
  readonly proposals: Brief[];
  readonly provisional: Brief[];
  readonly conflicts: Conflict[];
  readonly reverted: (Brief & { revert: Reversal })[];
  readonly ungoverned_hotspots: Hotspot[];
  readonly rules_without_check: (Brief & { enforcement: string })[];
  readonly expired_exceptions: (Brief & { expires: string })[];
  readonly unresolved_evidence: (Brief & { paths: string[] })[];
  readonly missing_issues: (Brief & { issues: string[] })[];
  readonly due_outcome: (Brief & { days: number })[];
  readonly outcomes: { readonly by_category: OutcomeRow[]; readonly by_decider: OutcomeRow[] };
}

const CHANGED_NAMED = 10;

interface Hotspot {
  readonly path: string;
  readonly commits: number;
  readonly last_changed: string;
}

const FEWEST_COMMITS = 3;
const TOP_SHARE = 0.25;

/** What in the log needs a person's attention. It changes nothing. */
export async function decisionHealth(project: Project): Promise<Health> {
  const log = await readLog(project);
  const history = await readHistory(project);
  const now = project.clock.now();
  const active = activeEntries(log);
  const proposals = log.entries.filter((entry) => getStatus(log, entry) === 'proposed');
  const decided = log.entries.filter((entry) => !['proposed', 'dismissed'].includes(getStatus(log, entry)));
  const measured = active.map((entry) => ({ entry, ...stalenessOf(entry, history) }));
  const brief = (entry: Entry): Brief => briefOf(log, entry);
  const activeWith = <Detail extends object>(detailOf: (entry: Entry) => Detail | false | undefined) =>
    active.flatMap((entry) => {
      const detail = detailOf(entry);
      return detail ? [{ ...brief(entry), ...detail }] : [];
    });
  const reversalOf = reversalFinder(history);
  const issueIds = new Set(listIssueFiles(project).files.map(({ id }) => idKey(id)));
  return {
    counts: countsOf(log, measured),
    history: { state: history.state, ...(history.note && { note: history.note }), commits: history.commits.length },
    stale: measured
      .filter(({ state }) => state === 'stale')
      .sort((one, other) => other.score - one.score)
      .map(({ entry, score, files, changed }) => ({
        ...brief(entry),
        ...{ staleness: score, files, changed_files: changed.length, changed: changed.slice(0, CHANGED_NAMED) },
      })),
    unscoped: measured.filter(({ state }) => state === 'unscoped').map(({ entry }) => brief(entry)),
    proposals: proposals.map(brief),
    provisional: active.filter(isProvisional).map(brief),
    conflicts: [...conflictsAmong(active), ...rivalSuccessors(log)],
    reverted: activeWith((entry) => {
      const revert = entry.outcome?.result === 'reversed' ? undefined : reversalOf(entry);
      return revert && { revert };
    }),
    ungoverned_hotspots: ungovernedHotspots(active, history),
    rules_without_check: activeWith(
      ({ type, check, enforcement = 'advisory' }) =>
        type === 'rule' && !(check?.forbid || check?.require || check?.command) && { enforcement },
    ).sort((one, other) => Number(other.enforcement === 'required') - Number(one.enforcement === 'required')),
    expired_exceptions: activeWith(
      ({ type, expires = '' }) => type === 'exception' && hasExpired({ expires }, now) && { expires },
    ),
    unresolved_evidence: await unresolvedEvidence(project, log, [...active, ...proposals]),
    missing_issues: activeWith(({ issue, source_issue_id: source }) => {
      const issues = [...new Set([issue, source])].flatMap((id) => (id && !issueIds.has(idKey(id)) ? id : []));
      return issues.length > 0 && { issues };
    }),
    due_outcome: activeWith((entry) => {
      const days = daysDue(entry, now);
      return days !== undefined && { days };
    }).sort((one, other) => other.days - one.days),
    outcomes: {
      by_category: tallyOutcomes(decided, ({ category }) => category || '(none)'),
      by_decider: tallyOutcomes(decided, deciderOf),
    },
  };
}

function countsOf(log: Log, measured: readonly Staleness[]): Health['counts'] {
  const names = [...STATUSES, ...ENTRY_TYPES, 'fresh', 'stale', 'unscoped', 'unknown'];
  const counts = {
    total: log.entries.length,
    unreadable: log.faults.length,
    ...Object.fromEntries(names.map((name) => [name, 0])),
  } as Health['counts'];
  for (const entry of log.entries) {
    counts[getStatus(log, entry)]++;
    counts[entry.type]++;
  }
  for (const { state } of measured) counts[state]++;
  return counts;
}

function rivalSuccessors(log: Log): Conflict[] {
  return conflictFlaws(log).map(({ entry, others = [] }) => ({
    kind: 'successors',
    entries: others,
    message: `${others.join(' and ')} each supersede ${entry.id}`,
  }));
}

/** Judged by the files as they are now, since the log learns of a lost quote only at the next `mine`. */
async function unresolvedEvidence(
  project: Project,
  log: Log,
  entries: readonly Entry[],
): Promise<Health['unresolved_evidence']> {
  const current = new Map((await resolveEvidence(project, entries)).map(({ entry, evidence }) => [entry, evidence]));
  return entries.flatMap((entry) => {
    const lost = (current.get(entry) ?? entry.evidence ?? []).filter(({ state }) => state === 'unresolved');
    const paths = [...new Set(lost.flatMap(({ path }) => path ?? []))];
    return lost.length > 0 ? { ...briefOf(log, entry), paths } : [];
  });
}

/** The most often changed quarter of the source files, less those that any of `active` governs. The busiest first. */
function ungovernedHotspots(active: readonly Entry[], history: History): Hotspot[] {
  const files = [...history.tracked]
    .filter((path) => classifyFile(path) === 'code')
    .map((path) => ({ path, commits: history.changes.get(path)?.filter((at) => !isSweep(history, at)).length ?? 0 }))
    .sort((one, other) => other.commits - one.commits || (one.path < other.path ? -1 : 1));
  const fewest = Math.max(FEWEST_COMMITS, files[Math.ceil(files.length * TOP_SHARE) - 1]?.commits ?? 0);
  const governed = new Set(active.flatMap((entry) => (entry.type === 'exception' ? [] : filesOf(entry, history))));
  return files.flatMap(({ path, commits }) => {
    const last = lastChange(history, path);
    return last && commits >= fewest && !governed.has(path) ? { path, commits, last_changed: dateOf(last) } : [];
  });
}
