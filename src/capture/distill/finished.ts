import { type Entry, parseTime } from '../../decisions/index.js';
import { entryFormat } from '../../formats/generated/entry.js';
import { type Issue, type IssueSummary, idKey } from '../../issues/index.js';
import { fs } from '../../platform/fs.js';
import type { Project } from '../../project/project.js';

/** When the issue was finished, else captured, as a time of the log. Empty when it does not say. */
export function finishTime({ completedAt, fields }: Issue): string {
  const times = [completedAt, fields.captured_at].map((time) => (typeof time === 'string' ? time.trim() : ''));
  return times.find((timestamp) => timestamp !== '' && entryFormat.validate(withTime(timestamp))) ?? '';
}

function withTime(timestamp: string): Entry {
  return { id: 'probe', type: 'rule', timestamp, category: '', labels: [], rationale: '' };
}

/** An issue without `completed_at` was finished no later than its file last changed. */
export function finishedSince(project: Project, issue: IssueSummary, since: string): boolean {
  const stated = parseTime(issue.completedAt ?? '');
  const time = Number.isNaN(stated)
    ? fs.statSync(`${project.root}/${issue.path}`, { throwIfNoEntry: false })?.mtimeMs
    : stated;
  return time === undefined || time >= parseTime(since);
}

/** A test for whether one of these entries names an issue, in any spelling of its id. */
export function namedBy(entries: readonly Entry[]): (issue: Pick<IssueSummary, 'id'>) => boolean {
  const named = new Set(entries.flatMap(({ issue }) => (issue ?? '').split(/[\s,]+/)).map(idKey));
  return ({ id }) => named.has(idKey(id));
}
