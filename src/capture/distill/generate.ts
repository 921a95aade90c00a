import { TiebreakError } from '../../base/errors.js';
import { addDerivedEntries, type DerivedDraft, type Entry, readSoundLog } from '../../decisions/index.js';
import { projectRedactor } from '../../hosts/index.js';
import {
  type Issue,
  type IssueSummary,
  idKey,
  listCategories,
  loadBacklog,
  readIssueFile,
} from '../../issues/index.js';
import type { Project } from '../../project/project.js';
import { finishTime, namedBy, readSelections } from './selections.js';

export interface GenerateReport {
  readonly dry_run: boolean;
  readonly added: readonly Entry[];
  /** The finished issues that have a decision already, or whose type `decisions.auto_generate` leaves out. */
  readonly skipped: number;
  readonly failed: readonly { readonly issue: string; readonly message: string }[];
}

/** Adds a `DEC-<issue>` decision for each finished issue that no decision names. */
export async function generateDecisions(
  project: Project,
  { dryRun = false }: { readonly dryRun?: boolean } = {},
): Promise<GenerateReport> {
  const hasDecision = namedBy((await readSoundLog(project)).entries.filter(isOrWasDecision));
  const isCovered = coveredTypes(project);
  const finished = (await loadBacklog(project)).issues.filter(({ status }) => status === 'done');
  const drafts: DerivedDraft[] = [];
  const failed: GenerateReport['failed'][number][] = [];
  for (const issue of finished.filter((one) => isCovered(one) && !hasDecision(one))) {
    try {
      drafts.push(decisionDraft(project, await readIssueFile(project, issue)));
    } catch (error) {
      if (!(error instanceof TiebreakError)) throw error;
      project.warn({ path: issue.path, ...error.diagnostic });
      failed.push({ issue: issue.id, message: error.message });
    }
  }
  const { added } = await addDerivedEntries(project, drafts, { dryRun });
  return { dry_run: dryRun, added, skipped: finished.length - added.length - failed.length, failed };
}

function isOrWasDecision({ type, history = [] }: Entry): boolean {
  return type === 'decision' || history.some(({ old }) => old.type === 'decision');
}

function coveredTypes(project: Project): (issue: IssueSummary) => boolean {
  const categories = listCategories(project);
  const types = project.config.decisions.auto_generate.map((typed) => {
    const word = typed.trim().toUpperCase();
    const category = categories.find(({ name, prefix }) => prefix === word || name.toUpperCase() === word);
    if (!category) {
      project.warn({
        message: `decisions.auto_generate names ${JSON.stringify(typed)}, which is no issue type`,
        remedy: `Use any of ${categories.map(({ prefix }) => prefix).join(', ')}, or an empty list for all.`,
      });
    }
    return category?.prefix;
  });
  return ({ type }) => types.length === 0 || types.includes(type);
}

/** The `DEC-` entry of a finished issue. Without a Selected callout it records no choice, and gives the title. */
function decisionDraft(project: Project, issue: Issue): DerivedDraft {
  const { content: redacted } = projectRedactor(project);
  const selections = readSelections(redacted(issue.text));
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
