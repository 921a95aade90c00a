import type { Entry, Log } from '../../decisions/index.js';
import { followingVersion, hasBrokenSeal, resolveEvidence, sealed, toEntry } from '../../decisions/index.js';
import type { Evidence } from '../../formats/generated/entry.js';
import type { Project } from '../../project/project.js';
import { confidenceOf } from '../evidence/confidence.js';
import type { Gated } from '../evidence/gate.js';
import { withRows } from '../evidence/merge.js';
import { adrLinks } from './adr-links.js';
import { admitNew, type Cap } from './cap.js';
import { draftOf, isMined } from './draft.js';
import type { Extraction, Extractor } from './extractor.js';
import { followed, followsSource, withEvidence } from './follow.js';
import { withLinks } from './link-drafts.js';
import { matchEntries } from './match.js';

export interface Plan {
  readonly added: readonly { readonly entry: Entry; readonly path: string }[];
  readonly updated: readonly { readonly entry: Entry; readonly path?: undefined }[];
  /** The entries of the log once all is written. */
  readonly entries: Entry[];
  /** How many findings the cap held back. */
  readonly deferred: number;
  readonly extraction?: Extraction;
}

interface PlanOptions extends Cap {
  /** The files that quoted text may have moved to. */
  readonly paths: readonly string[];
  readonly extractor?: Extractor;
}

/** What must be written for the log to hold these findings, which come best first. It writes nothing. */
export async function planMining(
  project: Project,
  log: Log,
  findings: readonly Gated[],
  options: PlanOptions,
): Promise<Plan> {
  const matches = matchEntries(findings, log.entries);
  const before = changeable(project, log);
  const fresh = findings.filter((finding) => !matches.has(finding));
  const { drafts, ids, deferred } = admitNew(project, log, fresh, options);
  for (const [finding, { id }] of matches) ids.set(finding, id);
  // The new version of each entry that may change, and of each new one, by id.
  const next = new Map([...before, ...drafts.map(({ entry }) => [entry.id, entry] as const)]);

  const leading = new Set<string>();
  for (const [finding, id] of ids) {
    const entry = next.get(id);
    if (!entry || isExportOf(entry, finding)) continue;
    const isAdr = finding.source === 'adr';
    if (isAdr) leading.add(id);
    next.set(id, withFinding(isAdr ? followed(project, entry, draftOf(finding, id)) : entry, finding));
  }

  const relinked = [...next.values()].filter((entry) => leading.has(entry.id) && followsSource(entry, 'links'));
  const relinkedIds = new Set(relinked.map(({ id }) => id));
  const fixed = log.entries.filter(({ id }) => !relinkedIds.has(id));
  for (const entry of withLinks(relinked, adrLinks(project, ids, log), fixed)) next.set(entry.id, entry);
  for (const { entry, evidence } of await resolveEvidence(project, [...next.values()], options)) {
    next.set(entry.id, withEvidence(entry, evidence));
  }

  const coming = [...log.entries.filter(({ id }) => !next.has(id)), ...next.values()];
  const extraction = await options.extractor?.plan(coming, log.entries);
  for (const [id, choice] of extraction?.choices ?? []) {
    const entry = next.get(id);
    if (entry && followsSource(entry, 'options') && followsSource(entry, 'selected'))
      next.set(id, { ...entry, ...choice });
  }

  const added = drafts.map(({ entry, path }) => ({ entry: sealed(toEntry(next.get(entry.id))), path }));
  const changed = new Map(
    [...before].map(([id, entry]) => [id, followingVersion(entry, next.get(id) ?? entry, 'mine')]),
  );
  return {
    added,
    updated: [...changed.values()].flatMap((entry) => (entry ? { entry } : [])),
    entries: [...log.entries.map((entry) => changed.get(entry.id) ?? entry), ...added.map(({ entry }) => entry)],
    deferred,
    extraction,
  };
}

/** Mining changes only its own entries, and of those none that is dismissed, edited by hand, or there twice. */
function changeable(project: Project, log: Log): Map<string, Entry> {
  const copies = new Map<string, number>();
  for (const { id } of log.entries) copies.set(id, (copies.get(id) ?? 0) + 1);
  const entries = new Map<string, Entry>();
  for (const entry of log.entries.filter((one) => isMined(one) && one.status !== 'dismissed')) {
    if (copies.get(entry.id) === 1 && !hasBrokenSeal(entry)) entries.set(entry.id, entry);
    else {
      const message = `${entry.id} was edited by hand or has two versions, so it does not follow its source`;
      project.warn({ message, remedy: 'Run `tiebreak verify`.' });
    }
  }
  return entries;
}

/** A file that was exported from an entry is a copy of it, and neither its source nor evidence for it. */
function isExportOf({ evidence = [] }: Entry, { id, source, key }: Gated): boolean {
  return id !== undefined && !evidence.some((row) => row.source === source && row.key === key);
}

function withFinding(entry: Entry, { source, evidence: found }: Gated): Entry {
  // An entry has one ADR, so an edited one replaces its row however much has changed.
  const known = (entry.evidence ?? []).map((row) => (source === 'adr' && row.source === 'adr' && found[0]) || row);
  // A row stands while its text does, since its verdict may be on a model's wording.
  const placeOf = ({ source, key, path, commit, hash }: Evidence): string =>
    [source, key, path, commit, hash].join('\0');
  const rows = found.map((row) => {
    const standing = known.find((other) => placeOf(other) === placeOf(row)) ?? row;
    // Another machine holds fewer of the conversations, so the count only grows.
    return (row.repeats ?? 1) > (standing.repeats ?? 1) ? { ...standing, repeats: row.repeats } : standing;
  });
  const evidence = withRows(known, rows);
  return { ...withEvidence(entry, evidence), confidence: confidenceOf(evidence) };
}
