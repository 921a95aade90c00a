import { type ArchitectureReply, architectureReplyFormat } from '../../formats/generated/architecture-reply.js';
import { type HostResult, hostLabel, type ModelHost } from '../../hosts/index.js';
import { checkReply, type Reading, type Subject } from './check-reply.js';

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
    material: materialOf(subject),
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
function materialOf({ passages, options, catalog }: Subject): string {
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
