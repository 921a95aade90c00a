import { TiebreakError } from '../../base/errors.js';
import type { Entry } from '../../decisions/index.js';
import { addDerivedEntries, type DerivedDraft, readSoundLog } from '../../decisions/index.js';
import type { IssueSummary } from '../../issues/index.js';
import { categoriesOf, loadBacklog, readIssueFile } from '../../issues/index.js';
import type { Project } from '../../project/project.js';
import { decisionDraft } from './decision-draft.js';
import { namedBy } from './finished.js';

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
  const categories = categoriesOf(project);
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
