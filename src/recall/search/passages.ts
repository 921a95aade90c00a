import { type Entry, summarizeEntry } from '../../decisions/index.js';

/** A stretch of an entry's own text, or of its evidence. */
export interface Passage {
  /** The key of the entry that holds it. */
  readonly field: string;
  readonly text: string;
  readonly kind: 'statement' | 'story' | 'evidence';
  readonly path?: string;
  readonly heading?: string;
  readonly commit?: string;
}

/** The text of a reference file, or undefined when it is not as it was recorded. */
export type ReadReference = (ref: NonNullable<Entry['refs']>[number]) => string | undefined;

export function entryPassages(entry: Entry, readReference?: ReadReference): Passage[] {
  const passages: Passage[] = [];
  const add = (kind: Passage['kind'], field: string, text: string | undefined, place?: Partial<Passage>): void => {
    if (text?.trim()) passages.push({ field, text, kind, ...place });
  };
  const statement = summarizeEntry(entry);
  add('statement', statement === entry.rule ? 'rule' : 'title', statement);
  if (entry.title !== statement) add('statement', 'title', entry.title);
  add('story', 'rationale', entry.rationale);
  add('story', 'question', entry.question?.text);
  add('story', 'context', entry.context);
  add('story', 'alternatives_rejected', entry.alternatives_rejected);
  add('story', 'consequences', entry.consequences);
  add('story', 'outcome', entry.outcome?.notes);
  for (const { label, title, rationale, evidence = [] } of entry.options ?? []) {
    const heading = `Option ${label}, ${label === entry.selected ? 'chosen' : 'not chosen'}`;
    add('evidence', 'options', rationale ? `${title}: ${rationale}` : title, { heading });
    for (const text of evidence) add('evidence', 'options', text, { heading });
  }
  for (const { quote, path, heading, commit, verdict, state } of entry.evidence ?? []) {
    // A quote that was never found in its source, or has gone from it, shows nothing.
    if (verdict !== 'unverified' && state !== 'unresolved')
      add('evidence', 'evidence', quote, { path, heading, commit });
  }
  for (const { quote, path, commit } of entry.reconciliation?.citations ?? []) {
    add('evidence', 'reconciliation', quote, { path, commit });
  }
  for (const ref of entry.refs ?? []) {
    for (const text of readReference?.(ref)?.split(/\n\s*\n/) ?? []) add('evidence', 'refs', text, { path: ref.path });
  }
  return passages;
}

/** What an entry is filed under. It helps to find the entry, but answers nothing. */
export function entryTags({ id, issue = '', category, labels, files = [], check }: Entry): string {
  return [id.length < 30 ? id : id.slice(0, 8), issue, category, ...labels, ...files, ...(check?.paths ?? [])].join(
    ' ',
  );
}
