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

export const KIND_OF_PART: ReadonlyMap<string, string> = new Map(
  Object.entries(PARTS).flatMap(([kind, nouns]) => [...setOf(nouns)].map((noun) => [noun, kind] as const)),
);

/** What may follow a whole name. After any other word, the name only described that word. */
export const FUNCTION_WORDS = setOf(`
  a an the and or but nor so as at by for from in into of on onto over per through to under via with within without
  because since when whenever while where which that if unless until before after instead rather only directly also
  too now today internally underneath everywhere again using behind across during entirely altogether once every each`);

/** Never part of a name, however they are capitalised. */
export const COMMON_WORDS = setOf(`
  ${[...FUNCTION_WORDS].join(' ')}
  i we you he she it they this these those there here one two three both all any some many most several other another
  either neither none no not nothing everything something anything everyone nobody who what why how our your their its
  my his her same new old own current existing default following above below first second last next main whole single
  separate different specific given same such then thus however currently finally otherwise yes good bad neutral
  is are was be do does don't keep use uses using add make let leave stay see note todo tbd must should may can will
  user users team teams developer developers people person admin customer customers manual custom status quo
  option options alternative step phase section figure table appendix example proposal decision adr rfc`);

/** They say how a thing is written or reached, and alone name no part of a system. */
export const GENERIC_TERMS = setOf(`
  ui ux url urls uri id ids uuid uuids json jsonl yaml toml xml csv html css http https tcp udp tls ssl ip utc ascii
  utf-8 rest rbac apis crd crds cr crs pr prs ci os cpu gpu llm ai readme get post put patch delete true false null`);

/** A phrase that ends in one of these is an idea or a document. */
export const ABSTRACT_NOUNS = setOf(`
  pattern patterns approach strategy architecture design format convention conventions style policy process principle
  record records model mode standard specification guide token tokens secret secrets account accounts role roles flow`);
