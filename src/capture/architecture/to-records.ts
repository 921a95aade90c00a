import {
  type AliasRecord,
  type ArchitectureRecord,
  type ClaimRecord,
  derivedId,
  type EntityRecord,
  foldName,
  type Records,
} from '../../decisions/index.js';
import { anchorId, headingText, toAnchor } from '../../formats/anchors.js';
import type { Passage } from '../../formats/passages.js';
import { buildCatalog, type Catalog, type Edge, nameKey, newThing, type Thing } from './catalog.js';

/** What one passage says of the architecture as it is. */
export interface Finding {
  readonly passage: Passage;
  readonly names: readonly { readonly name: string; readonly kind?: string; readonly aliases?: readonly string[] }[];
  readonly statements: readonly { readonly subject: string; readonly predicate: string; readonly object: string }[];
}

/** What an option would do, in names. */
export type Change =
  | { readonly op: 'add' | 'remove'; readonly name: string; readonly kind?: string }
  | { readonly op: 'replace'; readonly name: string; readonly target: string; readonly kind?: string }
  | { readonly op: 'link' | 'unlink'; readonly name: string; readonly target: string; readonly predicate?: string };

export type Placed = Finding & { readonly path: string };

interface Setting {
  readonly origin: string;
  /** What others have recorded. It is cited, and never written again. */
  readonly catalog: Catalog;
  readonly stored: Records;
}

type Inferred = EntityRecord | AliasRecord | ClaimRecord;

const MOST_EVIDENCE = 3;
const CONFIDENCE = { once: 0.6, repeated: 0.8 };

/** The origin of what mining infers. The model's name follows it after a colon. */
export const MINED = 'mine';

type Expect = { readonly exists: boolean };
type Operation =
  | { readonly op: 'add_entity'; readonly entity: Thing; readonly expect: Expect }
  | { readonly op: 'add_relationship'; readonly relationship: Edge; readonly expect: Expect }
  | { readonly op: 'remove_entity' | 'remove_relationship'; readonly id: string; readonly expect: Expect };

export type ExtractedDelta = {
  readonly operations: readonly Operation[];
  /** The step that made it and, after a colon, the model if one did. */
  readonly origin: string;
  /** A model's changes that could not be used. */
  readonly extraction_review?: { readonly status: 'required'; readonly changes: unknown; readonly errors: string[] };
};

/** The inferred entities, aliases and claims of some findings, with the evidence that they cite. */
export function toRecords(findings: readonly Placed[], { origin, catalog, stored }: Setting): ArchitectureRecord[] {
  const records = new Map<string, ArchitectureRecord>();
  const common = { schema_version: 1, epistemic_state: 'inferred', origin } as const;
  const cite = (record: Inferred, { path, passage }: Placed): void => {
    const known = records.get(record.id);
    const earlier = (known && 'evidence' in known && known.evidence) || [];
    const anchor = toAnchor(path, passage);
    const id = anchorId(anchor);
    if (earlier.includes(id) || earlier.length === MOST_EVIDENCE) return;
    const place = { path, heading: headingText(passage.headings), hash: anchor.hash, quote: passage.text };
    records.set(id, { schema_version: 1, record_type: 'evidence', id, ...place, origin });
    const confidence = earlier.length > 0 ? CONFIDENCE.repeated : CONFIDENCE.once;
    records.set(record.id, { ...record, confidence, evidence: [...earlier, id] });
  };

  const onFile = buildCatalog(stored.entities);
  const rejected = new Set(stored.entities.filter((one) => one.epistemic_state === 'rejected').map(({ id }) => id));
  const things = new Map<string, Thing>();
  const aliasOf = ({ id: entity_id }: Thing, name: string, finding: Placed): void =>
    cite(
      { ...common, record_type: 'alias', id: derivedId('alias', entity_id, foldName(name)), entity_id, name },
      finding,
    );
  const thingFor = (name: string, finding: Placed, kind?: string): Thing | undefined => {
    const known = catalog.find(name);
    if (known) return known;
    // An entity keeps the id and the spelling that it was first given.
    const thing = things.get(nameKey(name)) ?? newThing(onFile.find(name)?.name ?? name, kind);
    if (rejected.has(onFile.find(name)?.id ?? '')) return undefined;
    things.set(nameKey(name), thing);
    cite({ ...common, record_type: 'entity', ...thing }, finding);
    return thing;
  };

  const joined = new Set(catalog.edges.flatMap(({ from, to }) => [`${from} ${to}`, `${to} ${from}`]));
  const judged = new Set(stored.claims.flatMap(({ reviews }) => reviews ?? []));
  for (const finding of findings) {
    for (const { name, kind, aliases = [] } of finding.names) {
      const thing = thingFor(name, finding, kind);
      for (const alias of aliases)
        if (thing && nameKey(alias) !== nameKey(name) && !catalog.find(alias)) aliasOf(thing, alias, finding);
    }
    for (const { predicate, ...ends } of finding.statements) {
      const [subject, object] = [thingFor(ends.subject, finding)?.id, thingFor(ends.object, finding)?.id];
      if (!subject || !object || subject === object) continue;
      const id = derivedId('claim', subject, predicate, object);
      // Whoever drew that line first may have worded it otherwise, and a second would outlast their what-if.
      if (joined.has(`${subject} ${object}`) && !judged.has(id)) continue;
      cite({ ...common, record_type: 'claim', id, subject, predicate, object }, finding);
    }
  }
  return [...records.values()];
}

/** The operations that make these changes to the catalog, and why any change could not be made. */
export function toOperations(
  changes: readonly Change[],
  catalog: Catalog,
): { operations: Operation[]; faults: string[] } {
  const added = new Map<string, Thing>();
  const linked = new Map<string, Edge>();
  const [removed, unlinked] = [new Set<string>(), new Set<string>()];
  const faults: string[] = [];

  const present = (name: string): Thing | undefined => {
    const thing = catalog.find(name);
    if (!thing) faults.push(`there is no entity ${JSON.stringify(name)}`);
    return thing;
  };
  const needed = (name: string, kind?: string): Thing => {
    const thing = catalog.find(name) ?? added.get(nameKey(name));
    if (thing) return thing;
    const fresh = newThing(name, kind);
    added.set(nameKey(name), fresh);
    return fresh;
  };
  const link = (from: string, kind: string, to: string): void => {
    const id = derivedId('relationship', from, kind, to);
    const isThere = catalog.edges.some((edge) => edge.from === from && edge.kind === kind && edge.to === to);
    if (!isThere && from !== to) linked.set(id, { id, from, to, kind });
  };

  for (const change of changes) {
    if (change.op === 'add') needed(change.name, change.kind);
    else if (change.op === 'link') link(needed(change.name).id, change.predicate ?? 'uses', needed(change.target).id);
    else if (change.op === 'unlink') {
      const [from, to] = [present(change.name), present(change.target)];
      const edges = catalog.edges.filter(
        (edge) => edge.from === from?.id && edge.to === to?.id && edge.kind === (change.predicate ?? edge.kind),
      );
      if (from && to && edges.length === 0) faults.push(`no relationship leads from ${from.name} to ${to.name}`);
      for (const { id } of edges) unlinked.add(id);
    } else {
      const old = present(change.name);
      const next = change.op === 'replace' ? needed(change.target, change.kind ?? old?.kind) : undefined;
      if (!old || old === next) continue;
      removed.add(old.id);
      // What used the old thing uses the new one. What the old thing itself needed says nothing of the new one.
      for (const edge of catalog.edges) if (next && edge.to === old.id) link(edge.from, edge.kind, next.id);
    }
  }

  const stays = ({ from, to }: Edge): boolean => !removed.has(from) && !removed.has(to);
  const [absent, there] = [{ exists: false }, { exists: true }];
  const operations: Operation[] = [
    ...catalog.edges
      .filter((edge) => unlinked.has(edge.id) && stays(edge))
      .map(({ id }) => ({ op: 'remove_relationship', id, expect: there }) as const),
    ...Array.from(removed, (id) => ({ op: 'remove_entity', id, expect: there }) as const),
    ...Array.from(added.values(), (entity) => ({ op: 'add_entity', entity, expect: absent }) as const),
    ...[...linked.values()]
      .filter(stays)
      .map((relationship) => ({ op: 'add_relationship', relationship, expect: absent }) as const),
  ];
  return { operations, faults };
}
