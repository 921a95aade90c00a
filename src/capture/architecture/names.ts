/** Says whether a capitalised word that opens a sentence is a name. */
export type IsProper = (word: string) => boolean;

const TOKEN = /^(?:`[^`\s]+`|[\p{L}\p{N}](?:[\p{L}\p{N}_-]|\.(?=[\p{L}\p{N}]))*(?:\+\+|#)?)/u;
const DETERMINER =
  /^(?:the|our|an?) (?:(?:local|managed|shared|single|dedicated|external|hosted|existing|new) (?=\p{Lu}))?/iu;
const CAPITALISED = /^\p{Lu}|^\p{Ll}{1,2}\p{Lu}{2}/u;
const DISTINCTIVE = /^.+\p{Lu}|\d|[.+#]/u;
const FILE_OR_TICKET = /\.(?:md|txt|json|ya?ml|toml|py|ts|sh)$|^[A-Z]+-\d+$|_|^v?\d[\d.]*$/;
const ABSTRACTION = /(?:tion|sion|ment|ity|ness|ance|ence|ly)$/;
const MOST_WORDS = 4;

// English that tells a name from other words. No product is listed here.
const setOf = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

/** The nouns that make "the billing …" a part of a system, by the kind of entity that they give. */
const PARTS = {
  service: `service microservice server api gateway proxy worker daemon backend scheduler controller operator`,
  application: `app application frontend client dashboard portal console website`,
  datastore: `database db datastore store cache warehouse bucket index registry`,
  queue: `queue topic broker bus`,
  component: `module library package component plugin engine pipeline cluster sdk cli system platform sidecar container instance`,
};

const KIND_OF_PART: ReadonlyMap<string, string> = new Map(
  Object.entries(PARTS).flatMap(([kind, nouns]) => [...setOf(nouns)].map((noun) => [noun, kind] as const)),
);

/** What may follow a whole name. After any other word, the name only described that word. */
const FUNCTION_WORDS = setOf(`
  a an the and or but nor so as at by for from in into of on onto over per through to under via with within without
  because since when whenever while where which that if unless until before after instead rather only directly also
  too now today internally underneath everywhere again using behind across during entirely altogether once every each`);

/** Never part of a name, however they are capitalised. */
const COMMON_WORDS = setOf(`
  ${[...FUNCTION_WORDS].join(' ')}
  i we you he she it they this these those there here one two three both all any some many most several other another
  either neither none no not nothing everything something anything everyone nobody who what why how our your their its
  my his her same new old own current existing default following above below first second last next main whole single
  separate different specific given same such then thus however currently finally otherwise yes good bad neutral
  is are was be do does don't keep use uses using add make let leave stay see note todo tbd must should may can will
  user users team teams developer developers people person admin customer customers manual custom status quo
  option options alternative step phase section figure table appendix example proposal decision adr rfc`);

/** They say how a thing is written or reached, and alone name no part of a system. */
const GENERIC_TERMS = setOf(`
  ui ux url urls uri id ids uuid uuids json jsonl yaml toml xml csv html css http https tcp udp tls ssl ip utc ascii
  utf-8 rest rbac apis crd crds cr crs pr prs ci os cpu gpu llm ai readme get post put patch delete true false null`);

/** A phrase that ends in one of these is an idea or a document. */
const ABSTRACT_NOUNS = setOf(`
  pattern patterns approach strategy architecture design format convention conventions style policy process principle
  record records model mode standard specification guide token tokens secret secrets account accounts role roles flow`);

/** Judges a word by how the rest of its text writes it. */
export function properIn(text: string): IsProper {
  let inside: Set<string> | undefined;
  return (word) => {
    if (DISTINCTIVE.test(word)) return true;
    inside ??= new Set(text.match(/(?<=\p{Ll},? [*[]{0,2})\p{L}[\p{L}-]*(?![./]\w)/gu));
    return inside.has(word) || !(inside.has(word.toLowerCase()) || ABSTRACTION.test(word) || word.includes('-'));
  };
}

/**
 * The name with which a text opens, and what follows it: capitalised words ("Apache Kafka"), or a word and the noun for
 * a part of a system ("the billing service"). Give `isProper` where the text opens a sentence.
 */
export function leadingName(text: string, isProper?: IsProper): { name: string; rest: string } | undefined {
  const determiner = DETERMINER.exec(text)?.[0] ?? '';
  const tokens = leadingTokens(text.slice(determiner.length));
  const capitals = countWhile(tokens, (token) => CAPITALISED.test(token));
  const isDefinite = /^(?:the|our) /i.test(determiner) || tokens[0]?.startsWith('`');
  const described = (isDefinite && describingWords(tokens, capitals)) || capitals;
  if (described === 0) return undefined;
  const words = tokens.slice(
    0,
    described + countWhile(tokens.slice(described), (word) => KIND_OF_PART.has(word.toLowerCase())),
  );
  const name = words.join(' ').replaceAll('`', '');
  const [first = ''] = words;
  if (!isName(name) || (isProper && !determiner && words.length === 1 && !isProper(first))) return undefined;
  // "A Redis cache" is some cache, and what it names is Redis.
  const isSome = /^an? /i.test(determiner);
  const rest = text.slice(determiner.length + words.join(' ').length).replace(/^ v?\d+(?:\.\d+)*\b/, '');
  const named = isSome ? words.slice(0, described).join(' ') : name;
  return isName(named) ? { name: named, rest } : undefined;
}

/** As `leadingName`, where the name is the whole of its phrase: "Redis for sessions", but not "Redis keys". */
export function wholeName(text: string, isProper?: IsProper): { name: string; rest: string } | undefined {
  const found = leadingName(text, isProper);
  if (!found) return undefined;
  const next = /^ ([a-z]+)(?![\w-])/.exec(found.rest)?.[1];
  const isWhole = next
    ? FUNCTION_WORDS.has(next) && next !== 'or' && next !== 'of'
    : /^(?:$|[.,;:!]| [—–-] )/.test(found.rest);
  return isWhole ? found : undefined;
}

/** "Redis, Postgres and the billing service" */
export function listedNames(text: string): string[] {
  const names: string[] = [];
  let sure = 1;
  for (let found = wholeName(text); found; ) {
    names.push(found.name);
    const joint = /^(?:,? and|,) /.exec(found.rest)?.[0];
    // Without an "and", a comma may as well open an aside.
    if (joint?.includes('and')) sure = names.length + 1;
    found = joint ? wholeName(found.rest.slice(joint.length)) : undefined;
  }
  return names.slice(0, sure);
}

/** What a name's last word says that it is. */
export function kindOfName(name: string): string | undefined {
  return KIND_OF_PART.get(name.slice(name.lastIndexOf(' ') + 1).toLowerCase());
}

function isName(name: string): boolean {
  const words = name.split(' ');
  const lower = words.map((word) => word.toLowerCase());
  if (words.length > MOST_WORDS || name.length < 2 || words.some((word) => FILE_OR_TICKET.test(word))) return false;
  if (lower.some((word) => COMMON_WORDS.has(word) && !(isOwner(word) && kindOfName(name)))) return false;
  if (ABSTRACT_NOUNS.has(lower.at(-1) ?? '') || /-(?:based|like|native|style|specific|only)$/.test(name)) return false;
  const isPlain = (word: string): boolean => GENERIC_TERMS.has(word) || KIND_OF_PART.has(word);
  return !lower.every(isPlain) || (words.length > 1 && lower.every((word) => KIND_OF_PART.has(word)));
}

/** "Users" is no name, and "the User Service" is. */
function isOwner(word: string): boolean {
  return /^(?:user|customer|admin|team|developer)s?$/.test(word);
}

/** How many words stand before the noun in "order history service"; 0 without such a noun. */
function describingWords(tokens: readonly string[], capitals: number): number {
  const noun = tokens.slice(0, 3).findIndex((token, at) => at > 0 && KIND_OF_PART.has(token.toLowerCase()));
  const between = noun === 2 && capitals < 2 ? (tokens[1] ?? '') : '';
  // In "the request uses cache", the second word is a verb.
  return noun < Math.max(capitals, 1) || between.endsWith('s') || COMMON_WORDS.has(between) ? 0 : noun;
}

function leadingTokens(text: string): string[] {
  const tokens: string[] = [];
  for (const piece of text.split(' ', MOST_WORDS + 2)) {
    const token = TOKEN.exec(piece)?.[0];
    if (token) tokens.push(token);
    if (token !== piece) break;
  }
  return tokens;
}

function countWhile(words: readonly string[], holds: (word: string) => boolean): number {
  const end = words.findIndex((word) => !holds(word));
  return end === -1 ? words.length : end;
}
