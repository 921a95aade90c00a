import type { Log } from '../../decisions/index.js';
import { activeEntries, coveredPaths, isRequiredRule, type Occasion, whyIdle } from '../../decisions/index.js';
import { type Subject, unlessBroken } from './rank.js';
import { isAbout, type Ranked, type Reason } from './relevance.js';

/** Adds the exceptions that lift a ranked entry for this work. They come first after the required rules. */
export function withExceptions(
  log: Pick<Log, 'entries'>,
  ranked: readonly Ranked[],
  subject: Subject,
  now: Date,
): Ranked[] {
  const { files = [], issue } = subject;
  const occasion: Occasion = { issue, now };
  const listed = new Set(ranked.map(({ entry }) => entry.id));
  const exceptions = activeEntries(log).flatMap((entry): Ranked[] => {
    if (entry.type !== 'exception' || !listed.has(entry.rule_ref ?? '') || whyIdle(entry, occasion)) return [];
    const match = unlessBroken(entry, subject, () => coveredPaths(entry, files, occasion))?.[0];
    const reasons: Reason[] = [];
    if (issue && isAbout(entry, issue)) reasons.push({ kind: 'issue', match: issue });
    if (match !== undefined) reasons.push({ kind: 'file', match });
    return reasons.length > 0 ? [{ entry, score: 1, reasons }] : [];
  });
  const required = ranked.filter(({ entry }) => isRequiredRule(entry));
  return [...required, ...exceptions, ...ranked.filter(({ entry }) => !isRequiredRule(entry))];
}
