import type { Actor, Entry, Log } from '../../decisions/index.js';
import {
  addDerivedEntries,
  changeEntry,
  type DerivedDraft,
  derivedName,
  fragmentBytes,
  logPaths,
  oldValues,
  supersededIds,
  toEntry,
  withChange,
} from '../../decisions/index.js';
import type { Reconciliation } from '../../formats/generated/entry.js';
import { oneLine } from '../../formats/text.js';
import type { Project } from '../../project/project.js';
import type { Finding } from './reconcile.js';
import { whyLocal } from './reconcile.js';
import type { Plan, Subject } from './subject.js';

export interface Captured extends Reconciliation {
  readonly id: string;
  readonly title: string;
  readonly class: 'NEW' | 'UPDATE' | 'SUPERSEDE';
  readonly scope: 'project' | 'issue';
  /** The proposal that would retire an older entry, once a person confirms it. */
  readonly supersession?: { readonly proposal: string; readonly replaces: string };
}

interface Writing {
  readonly log: Log;
  readonly subject: Subject;
  readonly by: Actor;
  readonly dryRun: boolean;
}

/** Proposals go first: an entry that is marked as captured is not looked at again, so its mark is the last write. */
export async function record(project: Project, findings: readonly Finding[], how: Writing): Promise<Captured[]> {
  const steps = findings.map((finding) => planStep(finding, how));
  const drafts = steps.flatMap(({ draft }) => draft ?? []);
  if (drafts.length > 0) await addDerivedEntries(project, drafts, { dryRun: how.dryRun });
  for (const finding of how.dryRun ? [] : findings) {
    if (!finding.match) continue;
    await changeEntry(project, finding.match.id, { action: 'capture', by: how.by }, (entry) => updated(entry, finding));
  }
  return steps.map(({ captured }) => captured);
}

/** The fragments that `record` would write for one finding. */
export async function preview(
  project: Project,
  finding: Finding,
  how: Writing,
): Promise<{ path: string; bytes: Buffer }[]> {
  const { draft } = planStep(finding, how);
  const added = draft ? (await addDerivedEntries(project, [draft], { dryRun: true })).added : [];
  const files = added.map((entry) => ({
    path: `${logPaths(project).fragments}/${entry.id}.json`,
    bytes: fragmentBytes(entry),
  }));
  const found = how.log.stored.find(({ entry }) => entry.id === finding.match?.id);
  if (!found) return files;
  const next = toEntry(updated(found.entry, finding));
  const { entry } = withChange(project, next, { action: 'capture', by: how.by, old: oldValues(found.entry, next) });
  return [...files, { path: found.path, bytes: fragmentBytes(entry) }];
}

function planStep(finding: Finding, { log, subject }: Writing): { captured: Captured; draft?: DerivedDraft } {
  const { plan, match, reconciliation, reverses } = finding;
  const asked = log.entries.some(
    (entry) => entry.reconciliation?.source === plan.key && [...supersededIds(entry)].includes(reverses ?? ''),
  );
  const replaces = asked ? undefined : reverses;
  const key = `capture:${plan.key}:${oneLine(plan.decision)}${match ? `:${replaces}` : ''}`;
  // A link from an active entry would bind at once, so that supersession gets a proposal of its own.
  const isSeparate = match !== undefined && replaces !== undefined && !isOwnProposal(match);
  const id = match?.id ?? derivedName(key);
  const isUpdate = match !== undefined && (match.reconciliation !== undefined || plan.entryId === undefined);
  const captured: Captured = {
    ...{ id, title: plan.title, scope: chooseScope(reconciliation), ...reconciliation },
    class: replaces ? 'SUPERSEDE' : isUpdate ? 'UPDATE' : 'NEW',
    ...(replaces && { supersession: { proposal: isSeparate ? derivedName(key) : id, replaces } }),
  };
  if (match && !isSeparate) return { captured };
  const draft: DerivedDraft = {
    ...{ key, type: 'decision', category: 'architecture', status: 'proposed', source: 'captured' },
    ...{ timestamp: plan.timestamp, scope: captured.scope, reconciliation, ...entryWording(plan) },
    issue: subject.kind === 'issue' ? subject.name : undefined,
    ...(replaces && { links: { supersedes: [replaces], ...(match && { relates_to: [match.id] }) } }),
  };
  return { captured, draft };
}

/** What a person has set or confirmed stays as it is. */
function updated(entry: Entry, { plan, reconciliation, reverses }: Finding): Entry {
  const personal = (entry.history ?? [])
    .filter(({ by }) => by.kind === 'person')
    .flatMap(({ old }) => Object.keys(old));
  const isOpen = isOwnProposal(entry);
  const scope = chooseScope(reconciliation);
  const fields = {
    ...(isOpen && entryWording(plan)),
    ...((isOpen || (scope === 'project' && reconciliation.state === 'proven')) && { scope }),
  };
  const kept = Object.entries(fields).filter(([name]) => !personal.includes(name));
  const supersedes = [...new Set([...supersededIds(entry), ...(reverses ? [reverses] : [])])];
  const links = isOpen && reverses && { supersedes: supersedes[0], links: { ...entry.links, supersedes } };
  return { ...entry, ...Object.fromEntries(kept), ...links, reconciliation };
}

function isOwnProposal({ source, status }: Entry): boolean {
  return source === 'captured' && status === 'proposed';
}

function chooseScope({ relevance }: Reconciliation): Captured['scope'] {
  return whyLocal(relevance) ? 'issue' : 'project';
}

function entryWording({ title, decision, rationale, context, consequences, rejected, files }: Plan) {
  return {
    ...{ title, rule: decision, rationale, context, consequences },
    alternatives_rejected: rejected.join('; ') || undefined,
    files: files.length > 0 ? [...files] : undefined,
  };
}
