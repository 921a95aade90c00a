import type { DerivedDraft } from '../../decisions/index.js';
import { projectRedactor } from '../../hosts/index.js';
import { type Issue, idKey } from '../../issues/index.js';
import type { Project } from '../../project/project.js';
import { finishTime } from './finished.js';
import { selectionsOf } from './selections.js';

/** The `DEC-` entry of a finished issue. Without a Selected callout it records no choice, and gives the title. */
export function decisionDraft(project: Project, issue: Issue): DerivedDraft {
  const { content: redacted } = projectRedactor(project);
  const selections = selectionsOf(redacted(issue.text));
  const title = redacted(issue.title);
  const type = issue.type.toLowerCase();
  const reasons = selections
    .filter(({ reason }) => reason !== '')
    .map(({ choice, reason }) => (selections.length > 1 ? `${choice}: ${reason}` : reason));
  return {
    key: `generate:${idKey(issue.id)}`,
    id: `DEC-${issue.id}`,
    type: 'decision',
    timestamp: finishTime(issue),
    category: type,
    labels: [issue.priority, type],
    rule: selections.map(({ choice }) => choice).join('; '),
    rationale: reasons.join('\n') || title,
    alternatives_rejected: selections.flatMap(({ rejected }) => rejected).join('; ') || undefined,
    issue: issue.id,
    source: 'generated',
    ...(selections.length > 0 && {
      title,
      evidence: selections.map(({ quote }) => ({ source: 'issue', path: issue.path, quote })),
    }),
  };
}
