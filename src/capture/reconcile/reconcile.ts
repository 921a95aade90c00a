import { TiebreakError } from '../../base/errors.js';
import { sha256 } from '../../base/hash.js';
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
import { type Host, hostLabel } from '../../hosts/index.js';
import { sameStance, stanceOf } from '../evidence/stance.js';
import { readByModel } from './ask-model.js';
import { readByWords, reverses } from './builtin.js';
import { CAPTURE_STEP, filesOf, type Plan, type Reading, type Skipped, type Subject } from './subject.js';
import { verdictOf, whyLocal } from './verdict.js';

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

/** Judges one plan and writes nothing. An entry comes back as it is when there is nothing new to say of it. */
export async function reconcile(plan: Plan, context: Context): Promise<Finding | Skipped | { unchanged: Entry }> {
  const { log, subject, host } = context;
  const skip = (reason: string): Skipped => ({ source: plan.key, reason });
  const match = matchOf(plan, subject, log.entries);
  const status = match && getStatus(log, match);
  if (match && status !== 'active' && status !== 'proposed') return skip(`${match.id} is ${status}`);
  if (match && hasBrokenSeal(match)) {
    return skip(`${match.id} was edited by hand and is kept; \`decisions amend --accept-edit\` lets capture go on`);
  }

  const by = hostLabel(host, CAPTURE_STEP);
  const { title, decision, rationale, rejected, files, key } = plan;
  const hashes = {
    plan_hash: hashOf([title, decision, rationale, rejected, files, plan.context, plan.consequences]),
    // Without commit ids, which a landing cannot know and a rebase changes.
    work_hash: hashOf([
      filesOf(subject).map(({ path, added, removed }) => [path, added, removed]),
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
  const verdict = verdictOf(plan, subject, reading);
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

function hashOf(data: unknown): string {
  return sha256(JSON.stringify(data)).slice(0, 16);
}

function comesFrom({ name }: Subject, entry: Entry): boolean {
  const folder = `.compozy/tasks/${name}/`;
  return entry.issue === name || originsOf(entry).some((at) => at.startsWith(`${name}/`) || at.startsWith(folder));
}

/**
 * The entry that already records a plan: by provenance, then by meaning, for an ADR that was renumbered.
 * An entry that the plan now reverses is no match, since a reversal never edits the old meaning.
 */
function matchOf(plan: Plan, subject: Subject, entries: readonly Entry[]): Entry | undefined {
  if (plan.entryId) return entries.find(({ id }) => id === plan.entryId);
  const own = entries.filter((entry) => entry.type === 'decision' && comesFrom(subject, entry));
  const cited = own.filter((entry) =>
    originsOf(entry).some((at) => at === plan.key || (subject.kind === 'workflow' && at === plan.path)),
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
  return statement === decision || sameStance(stanceOf(decision, rationale), stanceOf(statement, entry.rationale));
}

/** Where capture, an import of compozy's log, or mining says that the entry came from. */
function originsOf(entry: Entry): string[] {
  const { source_slug: slug, source_adr: adr } = (entry.imported ?? {}) as Record<string, unknown>;
  const imported = slug ? `${slug}/${adr ?? ''}` : '';
  return [entry.reconciliation?.source, imported, ...(entry.evidence ?? []).map(({ path }) => path)].flatMap(
    (origin) => origin || [],
  );
}
