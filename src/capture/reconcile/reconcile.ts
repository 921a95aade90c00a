import { TiebreakError } from '../../base/errors.js';
import { sha256 } from '../../base/hash.js';
import { LIMITS } from '../../base/limits.js';
import {
  activeEntries,
  type Entry,
  getStatus,
  hasBrokenSeal,
  type Log,
  summarizeEntry,
  supersededIds,
} from '../../decisions/index.js';
import type { Reconciliation } from '../../formats/generated/entry.js';
import { type ReconcileReply, reconcileReplyFormat } from '../../formats/generated/reconcile-reply.js';
import { oneLine } from '../../formats/text.js';
import { keywordCoverage } from '../../formats/words/terms.js';
import { type Host, type HostResult, hostLabel, type ModelHost } from '../../hosts/index.js';
import { readStance, sameStance } from '../evidence/stance.js';
import { readByWords, reverses } from './builtin.js';
import {
  CAPTURE_STEP,
  type Citation,
  changedFiles,
  type Plan,
  type Reading,
  type Skipped,
  type Subject,
} from './subject.js';

/** A plan whose record is to be written. */
export interface Finding {
  readonly plan: Plan;
  readonly match?: Entry;
  readonly reconciliation: Reconciliation;
  /** The active entry that it reverses. */
  readonly reverses?: string;
}

interface Context {
  readonly log: Log;
  readonly subject: Subject;
  readonly host: Host;
  readonly signal?: AbortSignal;
}

type Verdict = Pick<Reconciliation, 'state' | 'reason' | 'citations' | 'deviations' | 'relevance'>;

const INSTRUCTIONS = `You compare one planned decision with the work that followed it.

- citations: the changed lines or review sentences that show the decision was carried out. Give each one's path, and
  copy it exactly, without the + or - of the diff. A quote that is not there is thrown away. Memory notes prove nothing.
- deviations: each way in which the work differs from the plan, with a path and a quote of the same kind.
- implemented: true only if the diff carries the decision out. reason: one sentence that says why.
- cross_feature: it binds other features too. non_obvious: the code alone would not tell a reader. durable: it will
  still matter in a year. In doubt, answer false.
- reverses: the id of a listed earlier decision that cannot hold together with this one, or else null.`;
const SHORTEST_QUOTE = 8;
const EARLIER_SHOWN = 20;

/** Judges one plan and writes nothing. An entry comes back as it is when there is nothing new to say of it. */
export async function reconcile(plan: Plan, context: Context): Promise<Finding | Skipped | { unchanged: Entry }> {
  const { log, subject, host } = context;
  const skip = (reason: string): Skipped => ({ source: plan.key, reason });
  const match = findMatch(plan, subject, log.entries);
  const status = match && getStatus(log, match);
  if (match && status !== 'active' && status !== 'proposed') return skip(`${match.id} is ${status}`);
  if (match && hasBrokenSeal(match)) {
    return skip(`${match.id} was edited by hand and is kept; \`decisions amend --accept-edit\` lets capture go on`);
  }

  const by = hostLabel(host, CAPTURE_STEP);
  const { title, decision, rationale, rejected, files, key } = plan;
  const hashes = {
    plan_hash: hashPlan([title, decision, rationale, rejected, files, plan.context, plan.consequences]),
    // Without commit ids, which a landing cannot know and a rebase changes.
    work_hash: hashPlan([
      changedFiles(subject).map(({ path, added, removed }) => [path, added, removed]),
      subject.reviews,
      subject.checks,
    ]),
  };
  const degraded = 'unusable' in subject.diff;
  const earlier = match?.reconciliation;
  if (match && earlier?.plan_hash === hashes.plan_hash) {
    // Counting words must not overrule a model, and a branch that has been merged takes no proof away.
    const isJudged = earlier.by === by || host.kind !== 'model';
    const isSame = isJudged && earlier.work_hash === hashes.work_hash && earlier.source === key;
    if (isSame || (degraded && earlier.state === 'proven')) return { unchanged: match };
  }
  if (degraded && subject.kind === 'workflow' && subject.reviews.length === 0) {
    return skip('there is neither a diff nor a review to compare it with');
  }

  const replaced = match ? [...supersededIds(match)] : [];
  const others = activeEntries(log).filter(
    (entry) =>
      (entry.type === 'decision' || entry.type === 'rule') &&
      ![match?.id, ...replaced].includes(entry.id) &&
      (!comesFrom(subject, entry) || (!match && reverses(plan, entry))),
  );
  const reading = await read(plan, others, context);
  const verdict = judgeReading(plan, subject, reading);
  const local = whyLocal(verdict.relevance);
  if (local && !match && !reading.reverses && subject.kind === 'workflow') return skip(`it is local: ${local}`);
  return {
    ...{ plan, match, reconciliation: { source: key, ...verdict, by, ...hashes } },
    // Work that is not proven retires nothing, not even by proposal.
    reverses: verdict.state === 'proven' ? reading.reverses : undefined,
  };
}

async function read(plan: Plan, others: readonly Entry[], { host, subject, signal }: Context): Promise<Reading> {
  if (host.kind !== 'model') return readByWords(plan, subject, others);
  const result = await readByModel(host, plan, subject, others, signal);
  if (result.ok) return result.value;
  throw new TiebreakError(`${plan.key} could not be judged: ${result.failure.message}`, {
    remedy: 'Nothing was written. Try again, or use --host builtin.',
  });
}

function hashPlan(data: unknown): string {
  return sha256(JSON.stringify(data)).slice(0, 16);
}

function comesFrom({ name }: Subject, entry: Entry): boolean {
  const folder = `.compozy/tasks/${name}/`;
  return entry.issue === name || listOrigins(entry).some((at) => at.startsWith(`${name}/`) || at.startsWith(folder));
}

/**
 * The entry that already records a plan: by provenance, then by meaning, for an ADR that was renumbered.
 * An entry that the plan now reverses is no match, since a reversal never edits the old meaning.
 */
function findMatch(plan: Plan, subject: Subject, entries: readonly Entry[]): Entry | undefined {
  if (plan.entryId) return entries.find(({ id }) => id === plan.entryId);
  const own = entries.filter((entry) => entry.type === 'decision' && comesFrom(subject, entry));
  const cited = own.filter((entry) =>
    listOrigins(entry).some((at) => at === plan.key || (subject.kind === 'workflow' && at === plan.path)),
  );
  const free = own.filter((entry) => !subject.plans.some((other) => other !== plan && means(other, entry)));
  return (
    cited.find((entry) => means(plan, entry)) ??
    free.find((entry) => means(plan, entry)) ??
    cited.find((entry) => free.includes(entry) && !reverses(plan, entry))
  );
}

function means({ decision, rationale }: Plan, entry: Entry): boolean {
  const statement = summarizeEntry(entry);
  return statement === decision || sameStance(readStance(decision, rationale), readStance(statement, entry.rationale));
}

/** Where capture, an import of compozy's log, or mining says that the entry came from. */
function listOrigins(entry: Entry): string[] {
  const { source_slug: slug, source_adr: adr } = (entry.imported ?? {}) as Record<string, unknown>;
  const imported = slug ? `${slug}/${adr ?? ''}` : '';
  return [entry.reconciliation?.source, imported, ...(entry.evidence ?? []).map(({ path }) => path)].flatMap(
    (origin) => origin || [],
  );
}

/** Whatever a host says, nothing is proven without a line of the diff, or against an open review or a failed check. */
function judgeReading(plan: Plan, subject: Subject, reading: Reading): Verdict {
  const doubt = findDoubt(plan, subject, reading);
  const { checks } = subject;
  const checked: Citation[] = checks?.passed ? [{ kind: 'check', path: checks.path, quote: checks.text }] : [];
  return {
    state: doubt === undefined ? 'proven' : 'candidate',
    reason: doubt ?? (reading.deviations.length > 0 ? 'implemented, with differences' : 'implemented as designed'),
    citations: [...reading.citations, ...(doubt === undefined ? checked : [])],
    deviations: reading.deviations.map((difference) => `[DEVIATION] ${difference}`),
    relevance: reading.relevance,
  };
}

function findDoubt(plan: Plan, { diff, checks, reviews }: Subject, reading: Reading): string | undefined {
  if ('unusable' in diff) return `unverified against code: ${diff.unusable}`;
  if (!reading.implemented) return reading.reason || 'the diff does not carry it out';
  if (!reading.citations.some(({ kind }) => kind === 'diff')) return 'no citation was found in the diff';
  if (checks?.passed === false) return `the work is not verified: ${checks.text}`;
  const objection = reviews.find(({ open, text }) => open && keywordCoverage(plan.title, text) >= 0.5);
  return objection && `a review of it is still open: ${objection.path}`;
}

/** Why a decision holds only for its own issue. Undefined when it passes all three parts of the gate. */
export function whyLocal({ cross_feature, non_obvious, durable }: Reconciliation['relevance']): string | undefined {
  const failures = [
    !cross_feature && 'nothing shows that it holds across features',
    !non_obvious && 'the code already tells it',
    !durable && 'it will not last',
  ];
  return failures.filter(Boolean).join('; ') || undefined;
}

async function readByModel(
  host: ModelHost,
  plan: Plan,
  subject: Subject,
  others: readonly Entry[],
  signal?: AbortSignal,
): Promise<HostResult<Reading>> {
  const earlier = others
    .map((entry) => ({ entry, share: keywordCoverage(summarizeEntry(entry), JSON.stringify(plan)) }))
    .sort((one, other) => other.share - one.share)
    .slice(0, EARLIER_SHOWN)
    .map(({ entry }) => entry);
  const result = await host.ask({
    ...{ step: CAPTURE_STEP, issueId: subject.name, instructions: INSTRUCTIONS, signal },
    material: buildMaterial(plan, subject, earlier),
    reply: reconcileReplyFormat,
  });
  return result.ok ? { ok: true, value: checked(result.value, subject, earlier) } : result;
}

function buildMaterial(plan: Plan, subject: Subject, earlier: readonly Entry[]): string {
  const { title, decision, rationale, context, rejected, files } = plan;
  const patches = changedFiles(subject)
    .map(({ path, added, removed }) =>
      [`File ${path}`, ...removed.map((line) => `-${line}`), ...added.map((line) => `+${line}`)].join('\n'),
    )
    .map((patch) => cut(patch, 1 / 4))
    .map((patch) => ({ patch, share: keywordCoverage(decision, patch) }))
    .sort((one, other) => other.share - one.share);
  const reviews = subject.reviews.map(({ path, text, open }) => `${path} (${open ? 'open' : 'closed'})\n${text}`);
  return [
    `# Plan\n${cut(JSON.stringify({ title, decision, rationale, rejected, files, context }), 1 / 8)}`,
    `# Earlier decisions\n${cut(earlier.map((entry) => `${entry.id}: ${oneLine(summarizeEntry(entry))}`).join('\n'), 1 / 8)}`,
    `# Checks\n${subject.checks?.text ?? 'None recorded.'}`,
    `# Reviews\n${cut(reviews.join('\n\n'), 1 / 8)}`,
    `# Memory notes\n${cut(subject.memory ?? '', 1 / 16)}`,
    `# Diff\n${cut(patches.map(({ patch }) => patch).join('\n\n'), 1 / 2) || 'None is usable.'}`,
  ].join('\n\n');
}

function cut(text: string, share: number): string {
  const most = LIMITS.captureCharacters * share;
  return text.length <= most ? text : `${Buffer.from(text.slice(0, most))}\n[The rest is left out.]`;
}

function checked(reply: ReconcileReply, subject: Subject, earlier: readonly Entry[]): Reading {
  const { implemented, cross_feature, non_obvious, durable } = reply;
  return {
    implemented,
    reason: oneLine(reply.reason),
    citations: reply.citations.flatMap((claim) => located(claim, subject) ?? []),
    deviations: reply.deviations.flatMap((claim) => {
      const found = located(claim, subject);
      return found ? `${oneLine(claim.difference)} (${found.path}: ${found.quote})` : [];
    }),
    relevance: { cross_feature, non_obvious, durable },
    reverses: earlier.find(({ id }) => id === reply.reverses)?.id,
  };
}

/** The quote must stand in the very file that is named. Only white space may differ. */
function located(claim: { path: string; quote: string }, subject: Subject): Citation | undefined {
  const { path } = claim;
  const quote = oneLine(claim.quote);
  if (quote.length < SHORTEST_QUOTE) return undefined;
  const holds = (text: string): boolean => oneLine(text).includes(quote);
  const file = changedFiles(subject).find(
    (one) => one.path === path && (holds(one.added.join('\n')) || holds(one.removed.join('\n'))),
  );
  if (file) return { kind: 'diff', path, ...(file.commit && { commit: file.commit }), quote };
  const isReviewed = subject.reviews.some((review) => review.path === path && holds(review.text));
  return isReviewed ? { kind: 'review', path, quote } : undefined;
}
