import type { Log } from '../decisions/index.js';
import {
  type Entry,
  type EntryType,
  findEntry,
  getStatus,
  hashEntry,
  type Link,
  type ListedEntry,
  listLinks,
  readLog,
  type Status,
  summarizeEntry,
  toListedEntry,
  traceLineage,
} from '../decisions/index.js';
import type { Project } from '../project/project.js';

export interface RelatedEntry {
  readonly id: string;
  readonly type: EntryType;
  readonly status: Status;
  readonly timestamp: string;
  readonly title?: string;
  readonly statement: string;
}

export interface ShownEntry extends ListedEntry {
  /** Of this version, for the `seen` of a write. */
  readonly hash: string;
  readonly stored_at: { readonly path: string; readonly line: number };
  /** Its chain of supersession, oldest first, with the entry itself. */
  readonly lineage: RelatedEntry[];
  /** The entries that point at it in any other way, such as the exceptions to a rule. */
  readonly linked_from: (RelatedEntry & { readonly link: Link['kind'] })[];
}

/** One entry, by its id or any unique start of it. */
export async function showEntry(project: Project, { id }: { readonly id: string }): Promise<ShownEntry> {
  const log = await readLog(project);
  const { entry, path, line } = findEntry(log, id);
  return {
    ...toListedEntry(log, entry),
    ...(await currentEvidence(project, entry)),
    hash: hashEntry(entry),
    stored_at: { path, line },
    lineage: traceLineage(log, entry).map((other) => related(log, other)),
    linked_from: log.entries.flatMap((other) =>
      listLinks(other)
        .filter(({ kind, target }) => target === entry.id && kind !== 'supersedes')
        .map(({ kind }) => ({ link: kind, ...related(log, other) })),
    ),
  };
}

/** Where its quotes stand now, which the log learns only at the next `mine`. */
async function currentEvidence(project: Project, entry: Entry): Promise<Pick<Entry, 'evidence'>> {
  if (!entry.evidence?.some(({ path }) => path)) return {};
  const { resolveEvidence } = await import('../decisions/index.js');
  const [resolved] = await resolveEvidence(project, [entry]);
  return resolved ? { evidence: resolved.evidence } : {};
}

function related(log: Log, entry: Entry): RelatedEntry {
  const { id, type, timestamp, title } = entry;
  return { id, type, status: getStatus(log, entry), timestamp, title, statement: summarizeEntry(entry) };
}
