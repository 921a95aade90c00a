// When an answer changes after its work is built, the log says one thing and the code does another. An issue closes that gap.
import { truncated } from '../base/wording.js';
import { activeEntries, type Entry, readLog } from '../decisions/index.js';
import { codeSpan } from '../formats/markdown-text.js';
import {
  createIssue,
  editIssue,
  type Issue,
  isActive,
  listCategories,
  listLanded,
  loadBacklog,
  readIssue,
  setDecisionNeeded,
  setFields,
} from '../issues/index.js';
import { listChangedFiles } from '../platform/git/log.js';
import { type Project, relativePath } from '../project/project.js';
import { handedOver, readLanding } from '../workspace/index.js';
import { describeSelection } from './steps/decide/rationale.js';
import { listUnder, paragraphs, quoted } from './steps/wording.js';

export interface FollowUp {
  /** The issue that brings the code in line with the log. */
  readonly follow_up?: { readonly id: string; readonly title: string };
  /** Earlier follow-ups to the same question, which this change has made pointless. */
  readonly cancelled?: readonly string[];
}

const LABEL = 'follow-up';
/** A follow-up's frontmatter names the entry that the code follows. */
const BUILT = 'built_answer';
const TITLE_CHARACTERS = 100;

/** `earlier` is the answer that was replaced by `now`, or else dismissed. Nothing happens unless the work is built. */
export async function openFollowUp(project: Project, issue: Issue, earlier: Entry, now?: Entry): Promise<FollowUp> {
  if (issue.status !== 'done' && !(await handedOver(project, issue.id))) return {};
  const log = await readLog(project);
  const isAnswer = (entry: Entry): boolean =>
    entry.issue === issue.id && entry.question?.hash === earlier.question?.hash;
  const open = await listOpenFollowUps(project, log.entries.filter(isAnswer));
  if (now && earlier.status !== 'dismissed' && isSameAnswer(earlier, now)) return {};
  const built = open[0]?.built ?? earlier;
  await cancel(project, open);
  const cancelled = open.length > 0 ? { cancelled: open.map(({ id }) => id) } : {};
  // Dismissing an answer brings back the one that it had replaced.
  const standing = now ?? activeEntries(log).findLast(isAnswer);
  if (standing && isSameAnswer(built, standing)) return cancelled;

  const subject = `${now ? 'Follow the changed' : 'Replace the dismissed'} answer of ${issue.id}`;
  const title = truncated(`${subject}: ${issue.title}`, TITLE_CHARACTERS);
  const type = listCategories(project).some(({ prefix }) => prefix === 'ENH') ? 'ENH' : issue.type;
  const body = await describeGap(project, issue, built, now);
  const { id } = await createIssue(project, { type, title, priority: issue.priority, labels: [LABEL], body });
  // It must wait while the work is not in this checkout: before a hand-over is merged, and after a revert.
  const fields = { [BUILT]: built.id, blocked_by: issue.id };
  await editIssue(project, id, ({ text }) => setDecisionNeeded(setFields(text, fields), !now));
  return { follow_up: { id, title }, ...cancelled };
}

/** For work that was taken back: its next attempt follows the answers as they now stand. Gives the cancelled ids. */
export async function cancelFollowUps(project: Project, id: string): Promise<string[]> {
  const answers = (await readLog(project)).entries.filter(({ issue }) => issue === id);
  const open = await listOpenFollowUps(project, answers);
  await cancel(project, open);
  return open.map((followUp) => followUp.id);
}

async function cancel(project: Project, issues: readonly { id: string }[]): Promise<void> {
  for (const { id } of issues) await editIssue(project, id, ({ text }) => setFields(text, { status: 'cancelled' }));
}

function isSameAnswer(one: Entry, other: Entry): boolean {
  return describeSelection(one) === describeSelection(other);
}

async function listOpenFollowUps(project: Project, answers: readonly Entry[]): Promise<{ id: string; built: Entry }[]> {
  const found: { id: string; built: Entry }[] = [];
  for (const summary of (await loadBacklog(project)).issues) {
    if (!isActive(summary) || !summary.labels.includes(LABEL)) continue;
    const { id, fields } = await readIssue(project, summary.id);
    const built = answers.find((entry) => entry.id === fields[BUILT]);
    if (built) found.push({ id, built });
  }
  return found;
}

async function describeGap(project: Project, issue: Issue, built: Entry, now: Entry | undefined): Promise<string> {
  const question = quoted(built.question?.text ?? '');
  // Without its label, an answer cannot be read as an option of this issue.
  const name = ({ rule = '' }: Entry): string => `"${quoted(rule)}"`;
  const wanted = now ? name(now) : 'the new answer';
  const fate = now ? `changed to ${wanted} in log entry ${codeSpan(now.id)}` : 'dismissed';
  const lines = paragraphs(
    ['## Summary'],
    [`${issue.id} (${codeSpan(issue.path)}) was built on an answer that has since been ${fate}.`],
    now ? [`The reason given: "${quoted(now.rationale)}"`] : [],
    ['## Current Behavior'],
    [`The code follows ${name(built)}, from log entry ${codeSpan(built.id)}.`],
    ['## Expected Behavior'],
    [`The code follows ${wanted}, and still does all else that ${issue.id} asked for.`],
    now ? [] : askAgain(question, built),
    await listLandedFiles(project, issue.id),
    ['## Acceptance Criteria'],
    [
      `- [ ] What ${issue.id} built follows ${wanted}.`,
      '- [ ] The tests show it, and none still expects the old answer.',
    ],
  );
  return lines.join('\n');
}

function askAgain(question: string, { options = [] }: Entry): string[] {
  if (options.length < 2) return ['## Open Questions', '', `- ${question}`];
  return paragraphs(
    ['## Proposed Solution'],
    ['Do not start until the owner has chosen.'],
    [question],
    ...options.map(({ label, title }) => [`**Option ${label}**: ${quoted(title)}`]),
  );
}

async function listLandedFiles(project: Project, id: string): Promise<string[]> {
  const commit = readLanding(project, id)?.commit ?? (await listLanded(project)).get(id)?.commit;
  const [changed = []] = await listChangedFiles(project.root, commit ? [commit] : []);
  const backlog = `${relativePath(project, project.config.issues.base_dir)}/`;
  const files = changed.filter((path) => !path.startsWith('.ll/') && !path.startsWith(backlog));
  return files.length > 0 ? ['## Integration Map', '', ...listUnder('Files to Modify', files.map(codeSpan))] : [];
}
