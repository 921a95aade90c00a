import { unstamped } from '../../decisions/index.js';
import type { Candidate } from '../candidate.js';
import { cutAtWord } from '../evidence/cite.js';
import { ALTERNATIVES, markedChoice, optionsOf, selectInProse, selectMarked } from './choice.js';
import { dateIn } from './date.js';
import { type AdrDocument, documentOf, proseOf, type Section, sectionOf, withoutLinks } from './document.js';
import { exportedId, readExported } from './exported.js';
import { isFieldLine, metadataOf } from './metadata.js';
import { isAdr, isPlaceholder, stemOf } from './recognise.js';
import { type Reference, referencesOf } from './references.js';
import { statusIn } from './status.js';

/** A record on its own. Its key is its path, and it has a status only if it states one. */
export interface Adr extends Candidate {
  readonly references: readonly Reference[];
}

// The entry is a summary. Its evidence leads to the whole record.
const FIELD_CHARACTERS = 2000;
const DECISION = [
  /^decision outcome$/,
  /^(?:the )?decisions?$/,
  /^(?:proposal|proposed solution|solution|resolution)$/,
  /^what$/,
];
const PART =
  /^(?:status|date|context|context and problem statement|decisions?|decision outcome|consequences|what|why)$/;
const TITLE_NUMBER =
  /^(?:\[?(?:[a-z]+-)?adr[ _#-]{0,2}(?:[a-z]+-)?\d+\]?[\s:.–—-]*|adr:\s*|\d+\s?[.:–—-]\s+|0\d+[\s-]+)/i;

/** The record in a Markdown text, in any dialect. Undefined when its shape and place do not make it one. */
export function readAdr(path: string, text: string, isDeclared = false): Adr | undefined {
  const document = documentOf(unstamped(text));
  const fields = metadataOf(document);
  const heading = document.sections.slice(0, 1).find(({ name }) => !PART.test(name));
  const outcome = sectionOf(document, ...DECISION);
  const stated = fields.get('status') ?? fields.get('state');
  const id = exportedId(text);
  const common = {
    source: 'adr' as const,
    key: path,
    status: stated === undefined ? undefined : statusIn(stated),
    timestamp: [
      fields.get('date'),
      fields.get('created'),
      fields.get('last updated'),
      /^\d{4}-?\d\d-?\d\d/.exec(stemOf(path))?.[0],
    ]
      .map((written) => dateIn(written ?? ''))
      .find(Boolean),
    span: { path, text },
  };
  if (id !== undefined) return { ...common, id, ...readExported(path, document, fields, common.timestamp) };

  const marked = markedChoice(document, outcome);
  if (!isAdr(path, document, { hasStatus: stated !== undefined, isMarked: marked !== undefined, isDeclared }))
    return undefined;
  const written = withoutLinks(fields.get('title') ?? heading?.title ?? '').replace(TITLE_NUMBER, '');
  const isUnfilled = marked ? isPlaceholder(marked.chosen) : isPlaceholder(written) && common.timestamp === undefined;
  if (isUnfilled) return undefined;

  const read = (...names: RegExp[]): string => textOf(document, sectionOf(document, ...names));
  const isNameless =
    written === '' ||
    isPlaceholder(written) ||
    /\b(?:record|adr) template$|(?:^|- )architecture decision record$/i.test(written);
  const title =
    (isNameless && stemOf(path).replace(TITLE_NUMBER, '').replace(/^\d+/, '').replace(/[_-]+/g, ' ').trim()) ||
    written ||
    stemOf(path);
  const decision = marked?.chosen ?? (textOf(document, outcome) || opening(document, heading) || title);
  const options = optionsOf(document);
  const references = referencesOf(path, document, fields);
  return {
    ...common,
    title,
    decision,
    rationale:
      cutAtWord(marked?.reason ?? '', FIELD_CHARACTERS) ||
      read(/^(?:rationale|justification|reasons?|reasoning)$/, /^(?:why|motivation)$/) ||
      because(decision),
    context: read(/^context\b/, /^(?:problem|background)\b/),
    consequences:
      read(/^consequences$/) || [read(/^positive consequences$/), read(/^negative consequences$/)].join('\n\n').trim(),
    alternatives: read(ALTERNATIVES),
    ...(marked ? selectMarked(options, marked.chosen) : { options, selected: selectInProse(options, decision) }),
    files: [],
    labels: fields.get('tags')?.match(/[\p{L}\d][\p{L}\d_./-]*/gu) ?? undefined,
    references,
  };
}

function textOf(document: AdrDocument, section: Section | undefined): string {
  if (!section) return '';
  const nested = document.sections.find(
    ({ start, name }) => start > section.start && start < section.end && /consequences$|^status$/.test(name),
  );
  const end = /consequences$/.test(section.name) ? section.end : (nested?.start ?? section.end);
  return cutAtWord(proseOf(document, section.body, end), FIELD_CHARACTERS);
}

/** What stands under the title of a record that has no section for its decision. */
function opening(document: AdrDocument, heading: Section | undefined): string {
  const lines = document.prose.slice(heading?.body ?? 0, heading?.ownEnd ?? document.sections[0]?.start);
  return cutAtWord(
    lines
      .filter((line) => !isFieldLine(line) && !line.startsWith('|'))
      .join('\n')
      .trim(),
    FIELD_CHARACTERS,
  );
}

function because(decision: string): string {
  return /\bbecause\s+((?:[^.\n]|\.(?=\S)|\n(?!\n))+)/.exec(decision)?.[1] ?? '';
}
