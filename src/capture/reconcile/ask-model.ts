import { LIMITS } from '../../base/limits.js';
import { type Entry, summarizeEntry } from '../../decisions/index.js';
import { type ReconcileReply, reconcileReplyFormat } from '../../formats/generated/reconcile-reply.js';
import { oneLine } from '../../formats/text.js';
import { keywordCoverage } from '../../formats/words/terms.js';
import type { HostResult, ModelHost } from '../../hosts/index.js';
import { CAPTURE_STEP, type Citation, filesOf, type Plan, type Reading, type Subject } from './subject.js';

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

export async function readByModel(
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
    material: materialOf(plan, subject, earlier),
    reply: reconcileReplyFormat,
  });
  return result.ok ? { ok: true, value: checked(result.value, subject, earlier) } : result;
}

function materialOf(plan: Plan, subject: Subject, earlier: readonly Entry[]): string {
  const { title, decision, rationale, context, rejected, files } = plan;
  const patches = filesOf(subject)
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
  const file = filesOf(subject).find(
    (one) => one.path === path && (holds(one.added.join('\n')) || holds(one.removed.join('\n'))),
  );
  if (file) return { kind: 'diff', path, ...(file.commit && { commit: file.commit }), quote };
  const isReviewed = subject.reviews.some((review) => review.path === path && holds(review.text));
  return isReviewed ? { kind: 'review', path, quote } : undefined;
}
