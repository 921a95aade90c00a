import { posix } from 'node:path';
import type { Status } from '../../decisions/index.js';
import type { Candidate } from '../candidate.js';
import { type AdrDocument, readProse, withoutLinks } from './document.js';

/** A record on its own. Its key is its path, and it has a status only if it states one. */
export interface Adr extends Candidate {
  readonly references: readonly Reference[];
}

/** Another record, as this one names it: by a path from the project root, or else by its number. */
export interface Reference {
  readonly kind: 'supersedes' | 'superseded_by' | 'refines' | 'refined_by' | 'relates_to' | 'conflicts_with';
  readonly path?: string;
  readonly number?: number;
}

const PHRASE =
  /\b(super[sc]eded[ _-]by|replaced[ _-]by|super[sc]edes|replaces|(?:amended|refined|extended) by|amends|refines|extends|relate[sd] to|conflicts with)\b/gi;
// In the body, only a statement about the record itself counts.
const ABOUT_ITSELF =
  /^\W*(?:(?:note|update)\W+)?(?:this (?:adr|decision|record|document) )?(?:(?:is|was|has been|now|partly|partially) )*$/i;

const PARTLY = /\b(?:part(?:ial)?ly|in part|parts? of)\b/i;

const WORDS: readonly (readonly [RegExp, Status])[] = [
  [/^(?:super[sc]eded|replaced)\b/, 'superseded'],
  [/^(?:deprecated|rejected|declined|withdrawn|obsoleted?|abandoned|retired|reverted|cancell?ed)\b/, 'deprecated'],
  [/^(?:accepted|approved|active|adopted|agreed|decided|implemented|final|done|completed?|amended)\b/, 'active'],
];

export function findReferences(path: string, document: AdrDocument, fields: ReadonlyMap<string, string>): Reference[] {
  const stated = [...fields].flatMap(([key, value]) =>
    key === 'status' ? value.split(/\n\n|\n(?=[-*] )/) : /^(?:supers|replace)/.test(key) ? `${key} ${value}` : [],
  );
  const body = readProse(document, 0, document.lines.length)
    .split(/\n\n|\n(?=\s*[-*|] )|\. (?=This )/)
    .filter((sentence) => {
      const at = sentence.search(PHRASE);
      return at >= 0 && ABOUT_ITSELF.test(sentence.slice(0, at));
    });
  return [...stated, ...body].flatMap((statement) => {
    const parts = statement.slice(0, 2000).split(PHRASE);
    return parts.flatMap((phrase, index) => {
      if (index % 2 === 0) return [];
      const [named = ''] = (parts[index + 1] ?? '').split(/(?<!\d)\.\s|;/);
      const kind = referenceKind(phrase.toLowerCase(), PARTLY.test(`${parts[index - 1]} ${named}`));
      const whole = parts[index + 1] ?? '';
      return findTargets(path, named.includes('[') && !named.includes('](') ? whole : named).map((target) => ({
        kind,
        ...target,
      }));
    });
  });
}

function referenceKind(phrase: string, isPartial: boolean): Reference['kind'] {
  if (phrase.startsWith('relate')) return 'relates_to';
  if (phrase.startsWith('conflicts')) return 'conflicts_with';
  const retires = /^(?:super|replace)/.test(phrase) && !isPartial;
  if (phrase.endsWith('by')) return retires ? 'superseded_by' : 'refined_by';
  return retires ? 'supersedes' : 'refines';
}

function findTargets(from: string, text: string): Omit<Reference, 'kind'>[] {
  const links = [...text.matchAll(/\]\(<?([^()<>#]+\.(?:md|markdown|mdx))\b/gi)];
  const files = links.length > 0 ? links : [...text.matchAll(/(?:^|\s)([\w./-]+\.md)\b/g)];
  if (files.length > 0) return files.map(([, file = '']) => ({ path: posix.join(posix.dirname(from), decoded(file)) }));
  // Neither a pull request's number nor a date names a record.
  const numbers = text
    .replace(/\]\([^()]*\)/g, '')
    .matchAll(/\bADR[ _#-]{0,2}(?:[a-z]+-)?(\d+)|^[\s:|*[]*(\d{1,4})(?![\w-])/gi);
  return [...numbers].map(([, named, bare]) => ({ number: Number(named ?? bare) }));
}

function decoded(target: string): string {
  return URL.canParse(target) || !/%[\da-f]{2}/i.test(target)
    ? target
    : target.replace(/(?:%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString());
}

/** The status that a text states. One that is not known is proposed, so that it binds nothing. */
export function parseStatus(text: string): Status {
  const [first = '', ...later] = withoutLinks(text.replace(/~~[^~]*~~/g, ''))
    .toLowerCase()
    .split(/\n|[,;.] |\(|→|->/)
    .map((clause) => clause.replace(/:\w+:/g, '').replace(/^[^\p{L}]+(?:status\W+)?/u, ''))
    .filter(Boolean);
  // A list of choices was left as the template had it.
  if (/^\w+\W{0,3}[|/]\s*(?:accepted|rejected|proposed|deprecated|super)/.test(first)) return 'proposed';
  const replaces = /^(?:(?:now|later|then|but) )?(?:super[sc]eded|replaced) by\b(?!\W*(?:n\/?a\b|none|nothing|$))/;
  if (later.some((clause) => replaces.test(clause) && !PARTLY.test(clause))) return 'superseded';
  if (PARTLY.test(first) && /super[sc]eded|replaced/.test(first)) return 'active';
  const status = WORDS.find(([word]) => word.test(first))?.[1] ?? 'proposed';
  if (status !== 'active') return status;
  if (later.some((clause) => /^(?:(?:now|later) )?deprecated\b/.test(clause))) return 'deprecated';
  return /^\w+\W*\?/.test(first) ? 'proposed' : status;
}
