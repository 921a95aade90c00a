import { TiebreakError, UsageError } from '../base/errors.js';
import { field, type Input, required } from '../base/input.js';
import { LIMITS } from '../base/limits.js';
import type { Log } from '../decisions/index.js';
import {
  addEntry,
  type Draft,
  type Entry,
  findTarget,
  getStatus,
  type ListedEntry,
  readSoundLog,
  summarizeEntry,
  toListedEntry,
} from '../decisions/index.js';
import { oneLine } from '../formats/text.js';
import { projectRedactor } from '../hosts/index.js';
import { findIssueFile } from '../issues/index.js';
import { withLock } from '../platform/lock.js';
import { runningStep } from '../project/person.js';
import { lockPath, type Project } from '../project/project.js';

const SOURCE = 'agent';

const PROSE = { max: LIMITS.mcpTextCharacters };

export const PROPOSE_INPUT = {
  decision: required(field.text('the choice, in one sentence that stands alone', PROSE)),
  rationale: required(field.text('why', PROSE)),
  title: field.text('a short name'),
  context: field.text('the problem that called for a choice', PROSE),
  alternativesRejected: field.text('what was not chosen', PROSE),
  consequences: field.text('what follows from it', PROSE),
  files: field.list("the paths or globs that it would govern, from the project's root"),
  category: field.text('architecture by default'),
  labels: field.list('labels'),
  issue: field.text('the id of the issue that it belongs to'),
  supersedes: field.list('the ids of entries that confirming it would retire'),
};

export interface ProposeInput extends Input<typeof PROPOSE_INPUT> {
  /** The name of the agent that proposes it. */
  readonly agent: string;
}

export interface Proposed {
  /** False when the log already said this, and `entry` is that one. */
  readonly created: boolean;
  readonly entry: ListedEntry;
}

/** Records an agent's decision as a proposal, which binds and retires nothing until a person confirms it. */
export async function proposeDecision(project: Project, input: ProposeInput): Promise<Proposed> {
  if (runningStep(project) !== undefined) {
    throw new TiebreakError('a step of a run may not write to the log: work that changes it does not land', {
      remedy: 'Say it in your reply, or ask through the file that LL_QUESTION_FILE names.',
    });
  }
  const draft = toDraft(project, input);
  // Two agents may propose one thing at once.
  return withLock(lockPath(project, 'propose'), async () => {
    const log = await readSoundLog(project);
    const known = sayingTheSame(log, draft);
    if (known) return { created: false, entry: toListedEntry(log, known) };
    requireRoom(log);
    const supersedes = input.supersedes?.map((typed) => findTarget(log, typed).entry.id) ?? [];
    const entry = await addEntry(project, { ...draft, ...(supersedes.length > 0 && { links: { supersedes } }) });
    return { created: true, entry: toListedEntry(log, entry) };
  });
}

function toDraft(project: Project, input: ProposeInput): Draft {
  // An agent can read `.env`, and the log is committed.
  const { content } = projectRedactor(project);
  const text = (value = ''): string | undefined => content(value).trim() || undefined;
  const line = (value = ''): string | undefined => text(oneLine(value));
  const list = (values: readonly string[] = []): string[] => [...new Set(values.flatMap((value) => line(value) ?? []))];
  const [rule, rationale, files] = [text(input.decision), text(input.rationale), list(input.files)];
  if (!rule || !rationale) throw new UsageError('a proposal needs both a decision and its rationale');
  const issue = line(input.issue);
  return {
    type: 'decision',
    status: 'proposed',
    source: SOURCE,
    decided_by: { kind: 'host', host: line(input.agent) ?? SOURCE },
    rule,
    rationale,
    title: line(input.title),
    category: line(input.category) ?? 'architecture',
    context: text(input.context),
    consequences: text(input.consequences),
    alternatives_rejected: text(input.alternativesRejected),
    files: files.length > 0 ? files : undefined,
    labels: list(input.labels),
    issue: issue && findIssueFile(project, issue).id,
    scope: issue ? 'issue' : 'project',
  };
}

/** What was dismissed is not proposed again. What was once decided and later retired may be. */
function sayingTheSame(log: Log, { rule = '', issue }: Draft): Entry | undefined {
  const gist = (text: string): string => oneLine(text).normalize().toLowerCase().replace(/\.$/, '');
  const wanted = gist(rule);
  return log.entries.findLast(
    (entry) =>
      gist(summarizeEntry(entry)) === wanted &&
      (entry.issue === undefined || issue === undefined || entry.issue === issue) &&
      ['active', 'proposed', 'dismissed'].includes(getStatus(log, entry)),
  );
}

function requireRoom(log: Log): void {
  const waiting = log.entries.filter((entry) => entry.source === SOURCE && getStatus(log, entry) === 'proposed');
  if (waiting.length < LIMITS.agentProposals) return;
  throw new TiebreakError(`${waiting.length} proposals by agents already wait for review`, {
    remedy: 'A person confirms or dismisses them in `tiebreak inbox`.',
  });
}
