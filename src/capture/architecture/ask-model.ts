import { derivedId } from '../../decisions/index.js';
import { type ArchitectureReply, architectureReplyFormat } from '../../formats/generated/architecture-reply.js';
import type { Passage } from '../../formats/passages.js';
import { normalizeWording } from '../../formats/quotes.js';
import { oneLine } from '../../formats/text.js';
import { type HostResult, hostLabel, type ModelHost } from '../../hosts/index.js';
import { buildCatalog, type Catalog, type Edge, nameKey, newThing } from './catalog.js';
import { type Change, type ExtractedDelta, type Finding, toOperations } from './to-records.js';

const INSTRUCTIONS = `You read one text of a software project, and set out what it says of the system's architecture.

- entities: the services, applications, stores, queues and technologies that the system has now, or has decided on.
- claims: what one of them does with another. Leave out what is only weighed, rejected, feared or past.
- options: for each listed option whose effect the text states, the changes that lead to it from the architecture as it
  is, which is the known entities and relationships together with your own. An option that is in force changes nothing.
  add and remove take a name. replace puts target in the place of name. link and unlink join name to target, with the
  relationship as kind.

Call a known entity by its known name. Give every item a quote: a sentence copied word for word that backs it, and that
stands in one passage only. An item without one is thrown away. Empty lists are a good answer for a text about other things.`;

const MOST_KNOWN = 300;

interface Asking {
  readonly step: string;
  readonly issueId: string;
  readonly signal?: AbortSignal;
}

/** What a model is asked about. */
interface Subject {
  readonly passages: readonly Passage[];
  readonly options: readonly { readonly key: string; readonly title: string; readonly in_force?: boolean }[];
  readonly catalog: Catalog;
  /** The reply's entities and claims are not stored, so no delta may rest on them. */
  readonly optionsOnly?: boolean;
}

/** The sound part of a reply, and what was wrong with the rest. */
interface Reading {
  readonly findings: readonly Finding[];
  /** By the key of the option. */
  readonly deltas: ReadonlyMap<string, ExtractedDelta>;
  readonly faults: readonly string[];
}

type Changes = ArchitectureReply['options'][number]['changes'];

const LONGEST_NAME = 80;
const KIND = /^[a-z][a-z_ -]{0,39}$/;

/** A reply with faults is sent back once, with the list. Of what then stands, the sound part is kept. */
export async function askForArchitecture(
  host: ModelHost,
  subject: Subject,
  asking: Asking,
): Promise<HostResult<Reading>> {
  const origin = `${asking.step}:${hostLabel(host, asking.step)}`;
  let faulty: ArchitectureReply | undefined;
  const result = await host.ask({
    ...asking,
    instructions: INSTRUCTIONS,
    material: buildMaterial(subject),
    reply: architectureReplyFormat,
    faultsOf(reply) {
      if (faulty) return [];
      const { faults } = checkReply(reply, subject, origin);
      if (faults.length > 0) faulty = reply;
      return faults;
    },
  });
  if (result.ok) return { ok: true, value: checkReply(result.value, subject, origin) };
  return faulty && result.failure.kind === 'invalid_reply'
    ? { ok: true, value: checkReply(faulty, subject, origin) }
    : result;
}

/** As JSON, so that no passage can pass for another part. */
function buildMaterial({ passages, options, catalog }: Subject): string {
  const text = passages.map((passage) => passage.text.toLowerCase()).join('\n');
  const isNamed = ({ name }: { name: string }): boolean => text.includes(name.toLowerCase());
  const known = [...catalog.things.filter(isNamed), ...catalog.things.filter((one) => !isNamed(one))].slice(
    0,
    MOST_KNOWN,
  );
  const names = new Map(known.map(({ id, name }) => [id, name]));
  const edges = catalog.edges.filter(({ from, to }) => names.has(from) && names.has(to)).slice(0, MOST_KNOWN);
  return [
    { known_entities: known.map(({ name, kind }) => ({ name, kind })) },
    { known_relationships: edges.map(({ from, kind, to }) => [names.get(from), kind, names.get(to)]) },
    { options },
    ...passages.map(({ headings, text }) => ({ under: headings.join(' > '), passage: text })),
  ]
    .map((line) => JSON.stringify(line))
    .join('\n');
}

function checkReply(reply: ArchitectureReply, subject: Subject, origin: string): Reading {
  const faults: string[] = [];
  const wordings = subject.passages.map(({ text }) => normalizeWording(text));
  const whole = wordings.join('');
  const isInText = (name: string): boolean =>
    name.length <= LONGEST_NAME && nameKey(name) !== '' && whole.includes(normalizeWording(name));
  const quoted = (quote: string, what: string, into = faults): Passage | undefined => {
    const wording = normalizeWording(quote);
    const found = subject.passages.filter((_, at) => wording !== '' && wordings[at]?.includes(wording));
    if (found.length !== 1) into.push(`the quote for ${what} is in ${found.length} passages, and must be in one`);
    return found.length === 1 ? found[0] : undefined;
  };

  const findings: Finding[] = [];
  const things = [...subject.catalog.things];
  const aliases: { entity_id: string; name: string }[] = [];
  for (const entity of subject.optionsOnly ? [] : reply.entities) {
    const [name, others] = [oneLine(entity.name), entity.aliases.map(oneLine).filter(isInText)];
    const passage = quoted(entity.quote, shown(name));
    const known = subject.catalog.find(name);
    if (!known && !isInText(name)) faults.push(`the text does not name ${shown(name)}`);
    else if (passage) {
      const thing = known ?? newThing(name, entityKind(entity.kind));
      findings.push({ passage, names: [{ name: thing.name, kind: thing.kind, aliases: others }], statements: [] });
      things.push(thing);
      aliases.push(...others.map((other) => ({ entity_id: thing.id, name: other })));
    }
  }
  const own = buildCatalog(things, [], aliases);
  const find = (name: string) => subject.catalog.find(name) ?? own.find(name);

  const edges: Edge[] = [...subject.catalog.edges];
  for (const { predicate, quote, ...ends } of subject.optionsOnly ? [] : reply.claims) {
    const what = `${shown(ends.subject)} ${predicate} ${shown(ends.object)}`;
    const [passage, from, to] = [quoted(quote, what), find(ends.subject), find(ends.object)];
    if (!from || !to || from === to) faults.push(`${what} must join two known or listed entities`);
    else if (passage) {
      findings.push({ passage, names: [], statements: [{ subject: from.name, predicate, object: to.name }] });
      const isKnown = edges.some((edge) => edge.from === from.id && edge.kind === predicate && edge.to === to.id);
      const id = derivedId('claim', from.id, predicate, to.id);
      if (!isKnown) edges.push({ id, from: from.id, to: to.id, kind: predicate });
    }
  }

  const deltas = new Map<string, ExtractedDelta>();
  for (const { option, quote, changes } of reply.options) {
    const listed = subject.options.find(({ key }) => key === option.trim());
    if (!listed || deltas.has(listed.key)) {
      faults.push(
        `give each of the options ${subject.options.map(({ key }) => key).join(', ')} at most once, not ${shown(option)}`,
      );
      continue;
    }
    if (listed.in_force || changes.length === 0) continue;
    const { operations, faults: errors } = toOperations(changes.map(toChange), { things, edges, find });
    quoted(quote, 'it', errors);
    for (const name of findNames(changes))
      if (!find(name) && !isInText(name)) errors.push(`the text does not name ${shown(name)}`);
    faults.push(...errors.map((error) => `option ${listed.key}: ${error}`));
    const aside = { operations: [], extraction_review: { status: 'required', changes, errors } } as const;
    deltas.set(listed.key, { ...(errors.length > 0 ? aside : { operations }), origin });
  }
  return { findings, deltas, faults };
}

function toChange({ op, name, target, kind }: Changes[number]): Change {
  if (op === 'add' || op === 'remove') return { op, name: oneLine(name), kind: entityKind(kind) };
  const ends = { name: oneLine(name), target: oneLine(target) };
  return op === 'replace' ? { op, ...ends, kind: entityKind(kind) } : { op, ...ends, predicate: entityKind(kind) };
}

function findNames(changes: Changes): Set<string> {
  return new Set(changes.flatMap(({ op, name, target }) => (op === 'add' || op === 'remove' ? name : [name, target])));
}

function entityKind(written: string): string | undefined {
  const kind = written.trim().toLowerCase();
  return KIND.test(kind) ? kind.replace(/[ -]/g, '_') : undefined;
}

function shown(name: string): string {
  return JSON.stringify(name.slice(0, LONGEST_NAME));
}
