import {
  activeEntries,
  CHECK_KINDS,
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
  summarizeEntry,
} from '../../decisions/index.js';
import { classifyFile } from '../../formats/file-kinds.js';
import { keywords } from '../../formats/words/terms.js';
import { idKey, listIssueFiles } from '../../issues/index.js';
import { formatCommitTime } from '../../platform/git/log.js';
import type { Project } from '../../project/project.js';
import { type Brief, toBrief } from '../governing.js';
import { type History, isBulkCommit, lastChange, type Revert } from '../history/history.js';
import { readHistory } from '../history/read-history.js';
import {
  citedCommits,
  findArrival,
  governedFiles,
  laterThan,
  measureStaleness,
  type Staleness,
} from '../history/staleness.js';
import { daysDue, nameDecider, type OutcomeRow, tallyOutcomes } from './outcomes.js';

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

interface Conflict {
  readonly kind: 'linked' | 'answers' | 'successors';
  readonly entries: readonly string[];
  readonly message: string;
}

interface Reversal {
  readonly commit: string;
  readonly date: string;
  readonly subject: string;
  /** What ties the revert to the entry, from the surest to the least sure. */
  readonly tie: 'commit' | 'id' | 'issue' | 'wording';
}

const SHARED_WORDS = 2;

/** What in the log needs a person's attention. It changes nothing. */
export async function decisionHealth(project: Project): Promise<Health> {
  const log = await readLog(project);
  const history = await readHistory(project);
  const now = project.clock.now();
  const active = activeEntries(log);
  const proposals = log.entries.filter((entry) => getStatus(log, entry) === 'proposed');
  const decided = log.entries.filter((entry) => !['proposed', 'dismissed'].includes(getStatus(log, entry)));
  const measured = active.map((entry) => ({ entry, ...measureStaleness(entry, history) }));
  const brief = (entry: Entry): Brief => toBrief(log, entry);
  const activeWith = <Detail extends object>(detailOf: (entry: Entry) => Detail | false | undefined) =>
    active.flatMap((entry) => {
      const detail = detailOf(entry);
      return detail ? [{ ...brief(entry), ...detail }] : [];
    });
  const findReversal = reversalFinder(history);
  const issueIds = new Set(listIssueFiles(project).files.map(({ id }) => idKey(id)));
  return {
    counts: countEntries(log, measured),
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
      const revert = entry.outcome?.result === 'reversed' ? undefined : findReversal(entry);
      return revert && { revert };
    }),
    ungoverned_hotspots: ungovernedHotspots(active, history),
    rules_without_check: activeWith(
      ({ type, check, enforcement = 'advisory' }) =>
        type === 'rule' && !CHECK_KINDS.some((kind) => check?.[kind]) && { enforcement },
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
      by_decider: tallyOutcomes(decided, nameDecider),
    },
  };
}

function countEntries(log: Log, measured: readonly Staleness[]): Health['counts'] {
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
    return lost.length > 0 ? { ...toBrief(log, entry), paths } : [];
  });
}

/** The most often changed quarter of the source files, less those that any of `active` governs. The busiest first. */
function ungovernedHotspots(active: readonly Entry[], history: History): Hotspot[] {
  const files = [...history.tracked]
    .filter((path) => classifyFile(path) === 'code')
    .map((path) => ({
      path,
      commits: history.changes.get(path)?.filter((at) => !isBulkCommit(history, at)).length ?? 0,
    }))
    .sort((one, other) => other.commits - one.commits || (one.path < other.path ? -1 : 1));
  const fewest = Math.max(FEWEST_COMMITS, files[Math.ceil(files.length * TOP_SHARE) - 1]?.commits ?? 0);
  const governed = new Set(
    active.flatMap((entry) => (entry.type === 'exception' ? [] : governedFiles(entry, history))),
  );
  return files.flatMap(({ path, commits }) => {
    const last = lastChange(history, path);
    return last && commits >= fewest && !governed.has(path)
      ? { path, commits, last_changed: formatCommitTime(last.time) }
      : [];
  });
}

/** Active entries that are linked as conflicting, or that answer one question differently. Wording is never compared. */
function conflictsAmong(active: readonly Entry[]): Conflict[] {
  return [...linked(active), ...rivalAnswers(active)];
}

function linked(active: readonly Entry[]): Conflict[] {
  const ids = new Set(active.map(({ id }) => id));
  const pairs = active.flatMap(({ id, links }) =>
    (links?.conflicts_with ?? []).filter((other) => other !== id && ids.has(other)).map((other) => [id, other].sort()),
  );
  return Array.from(new Map(pairs.map((pair) => [JSON.stringify(pair), pair])).values(), (entries) => ({
    kind: 'linked',
    entries,
    message: `${entries.join(' and ')} are linked as conflicting, and both are active`,
  }));
}

function rivalAnswers(active: readonly Entry[]): Conflict[] {
  const byQuestion = new Map<string, [Entry, ...Entry[]]>();
  for (const entry of active) {
    if (!entry.issue || !entry.question || !entry.selected) continue;
    const key = `${idKey(entry.issue)} ${entry.question.id} ${entry.question.hash}`;
    if (!byQuestion.get(key)?.push(entry)) byQuestion.set(key, [entry]);
  }
  return [...byQuestion.values()]
    .filter((answers) => answers.some(({ selected }) => selected !== answers[0].selected))
    .map((answers) => {
      const entries = answers.map(({ id }) => id);
      const message = `${entries.join(' and ')} answer one question of ${answers[0].issue} differently`;
      return { kind: 'answers', entries, message };
    });
}

/** Gives the latest commit that may have taken an entry back. It is a hint for a person, and retires nothing. */
function reversalFinder(history: History): (entry: Entry) => Reversal | undefined {
  const reverts = standingReverts(history).map((revert) => ({
    ...revert,
    names: revert.subject.match(/[\p{L}\d]+(?:-[\p{L}\d]+)*/gu) ?? [],
    words: new Set(keywords(revert.subject)),
  }));
  return (entry) => {
    if (reverts.length === 0) return undefined;
    const isLater = laterThan(entry, history);
    const cited = citedCommits(entry);
    // A commit that only brought the entry along, as an import does, is not its work.
    const work = entry.issue ? history.commits[findArrival(entry, history) ?? -1]?.id : undefined;
    const words = [...new Set(keywords(summarizeEntry(entry)))];
    const tieTo = (revert: (typeof reverts)[number]): Reversal['tie'] | undefined => {
      if ([...cited, work].some((id) => id && isTarget(revert, id))) return 'commit';
      if (!isLater?.(revert.at)) return undefined;
      if (revert.names.some((name) => isIdOf(entry, name))) return 'id';
      if (entry.issue && revert.names.some((name) => idKey(name) === idKey(entry.issue ?? ''))) return 'issue';
      if (words.filter((word) => revert.words.has(word)).length < SHARED_WORDS) return undefined;
      const touches = governedFiles(entry, history).some((path) => history.changes.get(path)?.includes(revert.at));
      return touches ? 'wording' : undefined;
    };
    for (const revert of reverts) {
      const commit = history.commits[revert.at];
      // An entry that was drawn from a revert records it.
      if (!commit || cited.some((id) => commit.id.startsWith(id))) continue;
      const tie = tieTo(revert);
      if (tie) return { commit: commit.id, date: formatCommitTime(commit.time), subject: revert.subject, tie };
    }
    return undefined;
  };
}

/** Newest first, without those that were reverted in turn, and without those that did so, which restore the work. */
function standingReverts({ reverts, commits }: History): Revert[] {
  const cancelled = new Set<Revert>();
  const restores = new Set<Revert>();
  const undone = new Map<Revert, Revert[]>();
  for (const [index, revert] of reverts.entries()) {
    const earlier = reverts.slice(0, index).filter(({ at }) => isTarget(revert, commits[at]?.id ?? ''));
    undone.set(revert, earlier);
    if (earlier.length > 0) restores.add(revert);
  }
  const newestFirst = reverts.toReversed();
  for (const revert of newestFirst) {
    if (!cancelled.has(revert)) for (const earlier of undone.get(revert) ?? []) cancelled.add(earlier);
  }
  return newestFirst.filter((revert) => !cancelled.has(revert) && !restores.has(revert));
}

function isTarget({ targets }: Revert, id: string): boolean {
  return id !== '' && targets.some((target) => id.startsWith(target) || target.startsWith(id));
}

/** An id such as `7` or `cache` would be found in any message. */
function isIdOf({ id }: Entry, name: string): boolean {
  if (/^[0-9a-f]{8}$/.test(name) && id.length === 36) return id.startsWith(name);
  return name.toLowerCase() === id.toLowerCase() && /\D/.test(id) && /[\d-]/.test(id);
}
