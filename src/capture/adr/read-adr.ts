import { unstamped } from '../../decisions/index.js';
import { daysIn } from '../../formats/dates.js';
import { cutAtWord } from '../../formats/words/sentences.js';
import { ALTERNATIVES, markedChoice, optionsOf, selectInProse, selectMarked } from './choice.js';
import { type AdrDocument, documentOf, proseOf, type Section, sectionOf, withoutLinks } from './document.js';
import { exportedId, readExported } from './exported.js';
import { isAdr, isPlaceholder, stemOf } from './recognise.js';
import { type Adr, referencesOf } from './references.js';
import { statusIn } from './status.js';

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

const KEYS =
  'status|state|date|created|last updated|title|tags|deciders|decision-makers|authors?|scope|super[sc]edes|super[sc]eded[ _-]by|replaces|replaced[ _-]by';
const FIELD = new RegExp(`^\\s{0,3}(?:[-*+>|]\\s*)?[*_]{0,2}(${KEYS})[*_]{0,2}\\s*(?::[*_]{0,2}\\s*\\|?|\\|)(.*)`, 'i');
const FIELD_HEADING = new RegExp(`^(?:${KEYS})$`);
const CONTENT = /^(?:context|decisions?(?: outcome| drivers)?|what|why|problem.*|background|consequences)$|^context /;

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

/** Midnight UTC of a record's date. `04/03/2021` is read day first, as adr-tools wrote it. */
export function dateIn(written: string): string | undefined {
  const [day] = daysIn(written);
  return day && `${day}T00:00:00Z`;
}

function isFieldLine(line: string): boolean {
  return FIELD.test(line);
}

/** What a record says of itself in frontmatter, bullets, bare lines, table rows or sections. The first value wins. */
function metadataOf(document: AdrDocument): Map<string, string> {
  const fields = new Map<string, string>();
  const add = (written: string, value: string): void => {
    const key = written
      .toLowerCase()
      .replace(/[_-]by$/, ' by')
      .replace('superc', 'supers');
    if (value.trim() && !fields.has(key)) fields.set(key, value.trim());
  };
  // Line by line, since `status: superseded by [ADR-5](x.md): why` is common and is not YAML.
  const front = document.lines.slice(0, document.bodyStart).join('\n');
  for (const [, key = '', value = ''] of front.matchAll(/^([\w -]+):(.*(?:\n(?:[ \t]+|- ).*)*)/gm)) {
    const items = value.split(/\n\s*(?:- )?/).map((item) => unquoted(item.trim()));
    add(key, items.filter((item) => item && !/^[>|][+-]?$/.test(item)).join(', '));
  }
  const addLines = (lines: readonly string[]): void => {
    for (const [, key = '', value = ''] of lines.map((line) => FIELD.exec(line) ?? [])) {
      add(key, value.replace(/\|\s*$/, ''));
    }
  };
  // Further down, "Status:" is about something else, such as an API's reply.
  const content = document.sections.find(({ name }) => CONTENT.test(name)) ?? document.sections[2];
  addLines(document.prose.slice(0, content?.start));
  for (const { name, body, ownEnd, title } of document.sections) {
    if (FIELD_HEADING.test(name)) add(name, proseOf(document, body, ownEnd));
    else if (/^(?:status|date):/.test(name)) addLines([title]);
    else if (name === 'metadata') addLines(document.prose.slice(body, ownEnd));
  }
  return fields;
}

function unquoted(value: string): string {
  return /^(["'])(.*)\1(?:\s+#.*)?$/.exec(value)?.[2] ?? value.replace(/(?:^|\s)# .*/, '');
}
