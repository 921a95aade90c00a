// Which of the project's packages a decision or an option speaks of. Many are English words, so context must show it.
import { listAliases } from '../../formats/code/manifests.js';
import type { Package } from './packages.js';

export type Stance = 'takes' | 'keeps' | 'drops';

const WORD = /@?\w(?:[\w./:-]*\w)?/g;
const ARTICLE = String.raw`\s+(?:the\s+|our\s+)?(?:existing\s+|current\s+)?[*\x60]*$`;
const LEADS = Object.entries({
  drops: String.raw`drop(?:s|ping)?|remov(?:e|es|ing)|replac(?:e|es|ing)|uninstall|retire|swap(?: out)?|(?:stop|not|never|without|avoid|no longer) us(?:e|ing)|(?:migrat|mov|switch)\w* (?:away )?(?:from|off)|instead of|rather than|in place of|get rid of|without|over`,
  keeps: 'keep(?:s|ing)?(?: using)?|stay(?:s|ing)? (?:with|on)|stick(?:ing)? (?:with|to)|continue (?:with|using)',
  takes: String.raw`(?:re)?us(?:e|es|ing)|adopt|add|chose|choose|with|via|through|(?:migrat|mov|switch)\w* to`,
}).map(([stance, verbs]) => [stance as Stance, new RegExp(String.raw`\b(?:${verbs})${ARTICLE}`, 'i')] as const);
const NEGATED = /\b(?:not|never|without|\w+n['’]t)\s+\w+\s+(?:the\s+)?[*`]*$/i;
const CALLS_IT_PACKAGE = /^[*`]*\s+(?:package|library|crate|dependency|module|sdk)\b/i;
/** After any other word, the name only described that word: "drop requests older than a day". */
const ENDS_PHRASE =
  /^[*`]*(?:\s*$|\s*[.,;:()\n—–]|\s+(?:-\s|(?:with|by|for|to|and|in favou?r|as|over|instead|rather|because|everywhere|entirely|altogether)\b))/i;

/** Gives what a text does with each package that it names, by the package's id. */
export function createMentionFinder(packages: readonly Package[]): (text: string) => Map<string, Stance> {
  const byName = new Map<string, Package[]>();
  for (const one of packages) {
    for (const name of listNames(one)) byName.set(name, [...(byName.get(name) ?? []), one]);
  }
  return (text) => {
    const stances = new Map<string, Stance>();
    for (const { 0: word, index } of text.matchAll(WORD)) {
      const named = byName.get(toKey(word));
      if (!named) continue;
      const [before, after] = [text.slice(Math.max(0, index - 60), index), text.slice(index + word.length)];
      const stance = readStance(before, after.slice(0, 40));
      if (stance) for (const { id } of named) if (stances.get(id) !== 'drops') stances.set(id, stance);
    }
    return stances;
  };
}

function readStance(before: string, after: string): Stance | undefined {
  const isMarked = CALLS_IT_PACKAGE.test(after) || (before.endsWith('`') && after.startsWith('`'));
  if (!isMarked && !ENDS_PHRASE.test(after)) return undefined;
  const [stance] = LEADS.find(([, lead]) => lead.test(before)) ?? [];
  if (stance === 'drops') return NEGATED.test(before) && !/\bus(e|ing)\s/i.test(before.slice(-12)) ? 'keeps' : stance;
  if (NEGATED.test(before)) return undefined;
  return stance ?? (CALLS_IT_PACKAGE.test(after) || /^[*`]*$/.test(before) ? 'takes' : undefined);
}

/** The names that people call a package by, as `toKey` spells them. */
export function listNames({ name, ecosystem }: Package): string[] {
  const aliases = ecosystem === 'vendored' ? [name] : listAliases({ name, ecosystem, isLocal: false, line: 1 });
  return [...new Set(aliases.map(toKey))];
}

export function toKey(name: string): string {
  return name.toLowerCase().replaceAll('_', '-');
}
