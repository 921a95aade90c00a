import { type Entry, statementOf } from '../../decisions/index.js';
import { sameStance, stanceOf } from '../evidence/stance.js';
import { reverses } from './builtin.js';
import type { Plan, Subject } from './subject.js';

export function comesFrom({ name }: Subject, entry: Entry): boolean {
  const folder = `.compozy/tasks/${name}/`;
  return entry.issue === name || originsOf(entry).some((at) => at.startsWith(`${name}/`) || at.startsWith(folder));
}

/**
 * The entry that already records a plan: by provenance, then by meaning, for an ADR that was renumbered.
 * An entry that the plan now reverses is no match, since a reversal never edits the old meaning.
 */
export function matchOf(plan: Plan, subject: Subject, entries: readonly Entry[]): Entry | undefined {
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
  const statement = statementOf(entry);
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
