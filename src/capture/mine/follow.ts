import type { Entry } from '../../decisions/index.js';
import { isLeftToSource, toEntry } from '../../decisions/index.js';
import type { Project } from '../../project/project.js';

const STATED_BY_AN_ADR: readonly (keyof Entry)[] = [
  ...(['timestamp', 'title', 'rule', 'rationale', 'context', 'consequences', 'alternatives_rejected'] as const),
  ...(['options', 'selected', 'status', 'files', 'labels', 'links', 'supersedes', 'source'] as const),
];

/** Whether mining may still change this key. A dismissed entry stays as it was dismissed. */
export function followsSource(entry: Entry, key: keyof Entry): boolean {
  return entry.status !== 'dismissed' && isLeftToSource(entry, key, 'mine');
}

/** The entry with what its ADR now says. `stated` has no links, so those that follow the ADR are cleared. */
export function followed(project: Project, entry: Entry, stated: Entry): Entry {
  const isRetired = stated.status === 'deprecated' || stated.status === 'superseded';
  if (isRetired && entry.status === 'active' && !followsSource(entry, 'status')) {
    project.warn({
      path: stated.evidence?.[0]?.path,
      message: `this ADR is ${stated.status}, but ${entry.id} keeps the status that a person gave it`,
      remedy: `If it no longer holds, run \`tiebreak decisions deprecate ${entry.id}\`.`,
    });
  }
  const keys = STATED_BY_AN_ADR.filter((key) => followsSource(entry, key));
  return toEntry({ ...entry, ...Object.fromEntries(keys.map((key) => [key, stated[key]])) });
}

/** The entry with these rows in place of its own. One that governs the file of its quote moves with the quote. */
export function withEvidence(entry: Entry, evidence: NonNullable<Entry['evidence']>): Entry {
  const { evidence: earlier = [], files } = entry;
  if (!files || entry.source === 'adr' || !followsSource(entry, 'files')) return { ...entry, evidence };
  const movedTo = (file: string): string | undefined =>
    evidence.some(({ path }) => path === file) ? file : evidence[earlier.findIndex(({ path }) => path === file)]?.path;
  return { ...entry, evidence, files: [...new Set(files.map((file) => movedTo(file) ?? file))] };
}
