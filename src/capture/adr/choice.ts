import { splitWords } from '../../formats/quotes.js';
import { oneLine } from '../../formats/text.js';
import { shareIn } from '../../formats/words/terms.js';
import type { Candidate } from '../candidate.js';
import { type AdrDocument, proseOf, type Section, sectionOf, withoutLinks } from './document.js';

type Options = NonNullable<Candidate['options']>;

const OPTIONS = /^(?:(?:considered|possible) (?:options|solutions)|options(?: considered)?)$/;
export const ALTERNATIVES = /^(?:(?:considered|rejected|other) alternatives|alternatives?(?: considered)?)$/;
const LABELLED = /^(?:option|alternative)\s+#?(\d+|[a-z])\b[\s:.)–—-]*(.*)/i;
const MARKER = /^(?:[-*] )?[*_]{0,2}(?:chosen|selected) (?:option|alternative|solution)[*_]{0,2}\s?:[*_]{0,2}\s*/im;
const QUOTED =
  /^["'“‘](.+?)["'”’](?=[,.;]?\s*$|[,.;]?\s+(?:because|since|as)\b(?![^"\n]{0,40}", because)|[.,] (?![^"\n]*", because))/m;
const ORDINALS = ['first', 'second', 'third', 'fourth', 'fifth'];

export function optionsOf(document: AdrDocument): Options {
  const section = sectionOf(document, OPTIONS, /^pros and cons of the options$/);
  const headed = document.sections.map(({ title }) => title).filter((title) => LABELLED.test(title));
  const titles = section ? listedIn(document, section) : headed;
  const options = titles.map((written, index) => {
    const title = oneLine(withoutLinks(written).replace(/\*\*(.+?)\*\*/g, '$1'));
    const [, label = String(index + 1), rest] = LABELLED.exec(title) ?? [];
    return { label: label.toUpperCase(), title: rest || title };
  });
  const isUnique = new Set(options.map(({ label }) => label)).size === options.length;
  return isUnique ? options : options.map(({ title }, index) => ({ label: String(index + 1), title }));
}

function listedIn(document: AdrDocument, { start, body, ownEnd, end }: Section): string[] {
  const items = document.prose
    .slice(body, ownEnd)
    .flatMap((line) => /^ ?(?:[-*+]|\d+[.)])\s+(\S.*)/.exec(line)?.[1] ?? []);
  if (items.length > 0) return items;
  const below = document.sections.filter((one) => one.start > start && one.start < end);
  return below.filter(({ level, title }) => title && level === below[0]?.level).map(({ title }) => title);
}

/** MADR's `Chosen option: "X", because Y`. */
export function markedChoice(document: AdrDocument, section?: Section): { chosen: string; reason: string } | undefined {
  const text = proseOf(document, section?.body ?? 0, section?.end ?? document.lines.length);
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
export function selectMarked(options: Options, chosen: string): { options: Options; selected: string } {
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
export function selectInProse(options: Options, decision: string): string | undefined {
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
