import { removeExportStamp } from '../../decisions/index.js';
import { daysIn } from '../../formats/dates.js';
import { splitWords } from '../../formats/quotes.js';
import { oneLine } from '../../formats/text.js';
import { cutAtWord } from '../../formats/words/sentences.js';
import { shareIn } from '../../formats/words/terms.js';
import type { Candidate } from '../candidate.js';
import {
  type AdrDocument,
  baseName,
  findSection,
  isAdr,
  isPlaceholder,
  parseDocument,
  readProse,
  type Section,
  withoutLinks,
} from './document.js';
import { exportedId, readExported } from './exported.js';
import { type Adr, findReferences, parseStatus } from './references.js';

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

type Options = NonNullable<Candidate['options']>;

const OPTIONS = /^(?:(?:considered|possible) (?:options|solutions)|options(?: considered)?)$/;
const ALTERNATIVES = /^(?:(?:considered|rejected|other) alternatives|alternatives?(?: considered)?)$/;
const LABELLED = /^(?:option|alternative)\s+#?(\d+|[a-z])\b[\s:.)–—-]*(.*)/i;
const MARKER = /^(?:[-*] )?[*_]{0,2}(?:chosen|selected) (?:option|alternative|solution)[*_]{0,2}\s?:[*_]{0,2}\s*/im;
const QUOTED =
  /^["'“‘](.+?)["'”’](?=[,.;]?\s*$|[,.;]?\s+(?:because|since|as)\b(?![^"\n]{0,40}", because)|[.,] (?![^"\n]*", because))/m;
const ORDINALS = ['first', 'second', 'third', 'fourth', 'fifth'];

/** The record in a Markdown text, in any dialect. Undefined when its shape and place do not make it one. */
export function readAdr(path: string, text: string, isDeclared = false): Adr | undefined {
  const document = parseDocument(removeExportStamp(text));
  const fields = readMetadata(document);
  const heading = document.sections.slice(0, 1).find(({ name }) => !PART.test(name));
  const outcome = findSection(document, ...DECISION);
  const stated = fields.get('status') ?? fields.get('state');
  const id = exportedId(text);
  const common = {
    source: 'adr' as const,
    key: path,
    status: stated === undefined ? undefined : parseStatus(stated),
    timestamp: [
      fields.get('date'),
      fields.get('created'),
      fields.get('last updated'),
      /^\d{4}-?\d\d-?\d\d/.exec(baseName(path))?.[0],
    ]
      .map((written) => parseDate(written ?? ''))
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

  const read = (...names: RegExp[]): string => readSection(document, findSection(document, ...names));
  const isNameless =
    written === '' ||
    isPlaceholder(written) ||
    /\b(?:record|adr) template$|(?:^|- )architecture decision record$/i.test(written);
  const title =
    (isNameless && baseName(path).replace(TITLE_NUMBER, '').replace(/^\d+/, '').replace(/[_-]+/g, ' ').trim()) ||
    written ||
    baseName(path);
  const decision = marked?.chosen ?? (readSection(document, outcome) || opening(document, heading) || title);
  const options = readOptions(document);
  const references = findReferences(path, document, fields);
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

function readSection(document: AdrDocument, section: Section | undefined): string {
  if (!section) return '';
  const nested = document.sections.find(
    ({ start, name }) => start > section.start && start < section.end && /consequences$|^status$/.test(name),
  );
  const end = /consequences$/.test(section.name) ? section.end : (nested?.start ?? section.end);
  return cutAtWord(readProse(document, section.body, end), FIELD_CHARACTERS);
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
export function parseDate(written: string): string | undefined {
  const [day] = daysIn(written);
  return day && `${day}T00:00:00Z`;
}

function isFieldLine(line: string): boolean {
  return FIELD.test(line);
}

/** What a record says of itself in frontmatter, bullets, bare lines, table rows or sections. The first value wins. */
function readMetadata(document: AdrDocument): Map<string, string> {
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
    if (FIELD_HEADING.test(name)) add(name, readProse(document, body, ownEnd));
    else if (/^(?:status|date):/.test(name)) addLines([title]);
    else if (name === 'metadata') addLines(document.prose.slice(body, ownEnd));
  }
  return fields;
}

function unquoted(value: string): string {
  return /^(["'])(.*)\1(?:\s+#.*)?$/.exec(value)?.[2] ?? value.replace(/(?:^|\s)# .*/, '');
}

function readOptions(document: AdrDocument): Options {
  const section = findSection(document, OPTIONS, /^pros and cons of the options$/);
  const headed = document.sections.map(({ title }) => title).filter((title) => LABELLED.test(title));
  const titles = section ? listItems(document, section) : headed;
  const options = titles.map((written, index) => {
    const title = oneLine(withoutLinks(written).replace(/\*\*(.+?)\*\*/g, '$1'));
    const [, label = String(index + 1), rest] = LABELLED.exec(title) ?? [];
    return { label: label.toUpperCase(), title: rest || title };
  });
  const isUnique = new Set(options.map(({ label }) => label)).size === options.length;
  return isUnique ? options : options.map(({ title }, index) => ({ label: String(index + 1), title }));
}

function listItems(document: AdrDocument, { start, body, ownEnd, end }: Section): string[] {
  const items = document.prose
    .slice(body, ownEnd)
    .flatMap((line) => /^ ?(?:[-*+]|\d+[.)])\s+(\S.*)/.exec(line)?.[1] ?? []);
  if (items.length > 0) return items;
  const below = document.sections.filter((one) => one.start > start && one.start < end);
  return below.filter(({ level, title }) => title && level === below[0]?.level).map(({ title }) => title);
}

/** MADR's `Chosen option: "X", because Y`. */
function markedChoice(document: AdrDocument, section?: Section): { chosen: string; reason: string } | undefined {
  const text = readProse(document, section?.body ?? 0, section?.end ?? document.lines.length);
  const marker = MARKER.exec(text);
  if (!marker) return undefined;
  const [rest = ''] = text.slice(marker.index + marker[0].length).split(/\n#{1,6} /);
  const [paragraph = ''] = rest.slice(0, 1000).split(/\n(?:\n|\s*[-*+] )/);
  const line = paragraph.replaceAll('\n', ' ');
  const match = QUOTED.exec(line) ?? /^(.+?)(?=,? because\b|\.\s|\.?$)/.exec(line);
  if (!match?.[1]) return undefined;
  const reason = rest.slice(match[0].length).replace(/^[\s,.;]*(?:because\b:?)?/, '');
  return { chosen: oneLine(withoutLinks(match[1]).replace(/^\*\*(.*)\*\*$/, '$1')), reason: reason.trim() };
}

/** The option that a marker names, in the list's words or not. One that the list lacks is added to it. */
function selectMarked(options: Options, chosen: string): { options: Options; selected: string } {
  const [, label, rest] = LABELLED.exec(chosen) ?? [];
  const title = rest || chosen;
  const words = new Set(splitWords(title));
  const [best, second] = options
    .map((option) => {
      const own = new Set(splitWords(option.title));
      const shares = [shareIn(words, own) || 0, shareIn(own, words) || 0];
      return { option, score: option.title === title ? 3 : Math.max(...shares) + Math.min(...shares) / 10 };
    })
    .sort((a, b) => b.score - a.score);
  const alike = best && best.score >= 0.7 && best.score > (second?.score ?? 0) ? best.option : undefined;
  const found = options.find((option) => option.label === label?.toUpperCase()) ?? alike;
  if (found) return { options, selected: found.label };
  const selected = String(Math.max(options.length, ...options.map((option) => Number(option.label) || 0)) + 1);
  return { options: [...options, { label: selected, title }], selected };
}

/** The option that prose picks by its label or place. A text that names two picks none. */
function selectInProse(options: Options, decision: string): string | undefined {
  const mentions = [...decision.matchAll(/\boption (\d+|[a-z])\b|\b(first|second|third|fourth|fifth) option\b/gi)];
  const labels = new Set(
    mentions.map(
      ([, label, place = '']) => label?.toUpperCase() ?? options[ORDINALS.indexOf(place.toLowerCase())]?.label,
    ),
  );
  if (labels.size !== 1 || /\b(?:not|neither|reject\w*|against)\b/i.test(decision.slice(0, mentions[0]?.index)))
    return undefined;
  return options.find(({ label }) => labels.has(label))?.label;
}
