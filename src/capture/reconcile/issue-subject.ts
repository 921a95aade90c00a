import { TiebreakError } from '../../base/errors.js';
import type { Entry, Log } from '../../decisions/index.js';
import { activeEntries } from '../../decisions/index.js';
import { splitPassages } from '../../formats/passages.js';
import { normalizeWording } from '../../formats/quotes.js';
import { projectRedactor } from '../../hosts/index.js';
import type { Issue } from '../../issues/index.js';
import type { Project } from '../../project/project.js';
import { finishTime, namedBy, readSelections } from '../distill/selections.js';
import type { Diff, Plan, Subject } from './subject.js';

// What landing writes into the issue's Resolution.
const PASSED = /Passed Tiebreak's checks on top of commit.*/;

/** The plans are the log's decisions for the issue or, where it has none, the issue's Selected callouts. */
export async function issueSubject(
  project: Project,
  log: Log,
  issue: Issue,
  diff: () => Promise<Diff>,
): Promise<Subject> {
  const { id, path } = issue;
  if (issue.status !== 'done') {
    throw new TiebreakError(`${id} is ${issue.status}, and only an issue that is done can be captured`, { path });
  }
  const text = projectRedactor(project).content(issue.text);
  const isOwn = (entry: Entry): boolean =>
    entry.type === 'decision' && entry.source !== 'captured' && !!entry.rule && namedBy([entry])(issue);
  const plans = log.entries.some(isOwn)
    ? activeEntries(log)
        .filter(isOwn)
        .map((entry) => entryPlan(issue, entry))
    : calloutPlans(issue, text);
  const [passed] = PASSED.exec(text) ?? [];
  const reviews = splitPassages(text)
    .filter(({ headings }) => headings.slice(1).some((heading) => /^(?:code )?reviews?\b/i.test(heading)))
    .map((passage) => ({ path, text: passage.text, open: passage.text.includes('[ ]') }));
  return {
    ...{ kind: 'issue', name: id, plans, reviews },
    diff: plans.length > 0 ? await diff() : { files: [] },
    checks: passed === undefined ? undefined : { passed: true, path, text: passed },
    skipped: plans.length > 0 ? [] : [{ source: id, reason: 'it has no decision that still stands' }],
  };
}

function entryPlan(issue: Issue, entry: Entry): Plan {
  const { id, rule = '', rationale, context, consequences, files = [], timestamp } = entry;
  const rejected = (entry.alternatives_rejected ?? '').split('; ').filter(Boolean);
  return {
    ...{ key: `${issue.id}/${id}`, entryId: id, path: issue.path, title: entry.title ?? rule, decision: rule },
    ...{ rationale, context, consequences, files, timestamp, rejected },
  };
}

function calloutPlans(issue: Issue, text: string): Plan[] {
  return readSelections(text).map(({ choice, reason, rejected }) => ({
    key: `${issue.id}/${normalizeWording(choice).trim()}`,
    ...{ path: issue.path, title: choice, decision: choice, rationale: reason, rejected },
    ...{ files: [], timestamp: finishTime(issue) },
  }));
}
