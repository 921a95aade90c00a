// The checks that follow exactly from a rule's words or a decision's rejected options, and a promoted rule's wording.
import type { Check } from '../../decisions/index.js';
import { oneLine } from '../../formats/text.js';
import type { Answer } from '../answers.js';
import { expandProducts, findPackages, isPackageName, isSurelyPackage } from '../package-names.js';

const DO_NOT = "(?:never|do not|don['’]t|(?:we|you|code|agents?) (?:must not|may not|never|do not|don['’]t))";
const ADDED = '(?:new|more|additional|extra|further)(?: (?:third[- ]party|external))?';
const NO_NEW_DEPENDENCIES = new RegExp(
  `^(?:(?:add |introduce )?no ${ADDED}|add no|${DO_NOT} (?:add|introduce|install)(?: any| an?)?(?: ${ADDED})?) (?:dependenc(?:y|ies)|packages?|librar(?:y|ies))$`,
  'i',
);
const NO_IMPORT = new RegExp(`^(?:${DO_NOT} (?:import|require)(?: from)?|no imports? (?:of|from)) (.+)$`, 'i');
const NO_DEPENDENCY = new RegExp(`^(?:${DO_NOT} (?:depend on|install)|no dependency on) (.+)$`, 'i');
const NO_USE = new RegExp(
  `^(?:${DO_NOT} (?:use|add)|no|avoid|stay off) (.+)$|^(.+) (?:is|are) (?:forbidden|banned|not allowed)$`,
  'i',
);
const LAYERS = /^(\S+\/\S*) (?:must not|may not|never) imports?(?: from)? (.+)$/i;
const NO_CHANGE = new RegExp(`^${DO_NOT} (?:edit|change|modify|touch) (.+)$`, 'i');

/** The whole statement must be one plain ban. With "without approval" or "in the hot path" it is a person's to judge. */
export function deriveFromWording(statement: string): Check | undefined {
  const text = oneLine(statement).replace(/[.!]$/, '');
  if (NO_NEW_DEPENDENCIES.test(text)) return { forbid_dependency: ['*'] };
  const [, from, to] = LAYERS.exec(text) ?? [];
  const layer = from && readNames(to, isModule);
  if (layer) return { forbid_import: layer, paths: [from.replaceAll('`', '')] };
  const imported = readNames(NO_IMPORT.exec(text)?.[1], isModule);
  if (imported) return { forbid_import: imported };
  const frozen = readNames(NO_CHANGE.exec(text)?.[1], isPath);
  if (frozen) return { frozen: true, paths: frozen };
  const [, used, banned] = NO_USE.exec(text) ?? [];
  const names =
    readNames(NO_DEPENDENCY.exec(text)?.[1], isModule) ??
    readNames(
      used ?? banned,
      (name, isCalledPackage) => isSurelyPackage(name) || (isCalledPackage && isPackageName(name)),
    );
  return (
    names && forbidPackages(expandProducts(names.map((name) => (isSurelyPackage(name) ? name.toLowerCase() : name))))
  );
}

export function forbidPackages(names: readonly string[]): Check | undefined {
  if (names.length === 0) return undefined;
  const installed = names.filter((name) => !name.startsWith('node:'));
  return { ...(installed.length > 0 && { forbid_dependency: installed }), forbid_import: [...names] };
}

/** The names in "a, b or c". Undefined unless every item is one name that `accepts` takes. */
function readNames(
  list: string | undefined,
  accepts: (name: string, isCalledPackage: boolean, isQuoted: boolean) => boolean,
): string[] | undefined {
  const items = list?.split(/,? (?:or|nor|and) |, /).map((item) => {
    const [, quote, name = '', noun] =
      /^(?:the (?=\S+ ))?(`?)([^\s`]+)\1( package| library| crate)?$/i.exec(item) ?? [];
    return accepts(name, noun !== undefined, quote === '`') ? name : '';
  });
  return items?.every(Boolean) ? items : undefined;
}

/** "Never import secrets" names no module, so a bare word must be quoted or known. */
function isModule(name: string, isCalledPackage: boolean, isQuoted: boolean): boolean {
  return name !== '' && (isQuoted || isCalledPackage || isSurelyPackage(name) || isPath(name));
}

function isPath(name: string): boolean {
  return /^[\w.*@-]+\/[\w./*-]*$/.test(name);
}

/** A rule that makes sense without its question: what it is about, what was chosen, and what was not. */
export function wordRule(
  { entry, question, chosen, rejected, isOption }: Answer,
  ruledOut: readonly string[],
): string | undefined {
  if (!entry.question) return undefined;
  const tidy = (text: string): string =>
    oneLine(text)
      .replace(/ \((?:recommended|preferred)\)$/i, '')
      .replace(/[.:]$/, '');
  const issue = /^Raised by \S+: (.*?)(?: \(options scored by .*)?$/s.exec(entry.context ?? '')?.[1];
  const asked = /[^.!?]*\?/.exec(oneLine(question))?.[0].trim();
  const topic =
    issue && asked && !asked.includes(issue) ? `${tidy(issue)} (${asked})` : tidy(issue ?? asked ?? question);
  const inSentence = (title: string): string => tidy(title).replace(/^(?:An?|The|Use) /, (word) => word.toLowerCase());
  const others = (isOption ? rejected : []).flatMap((option) => {
    const title = inSentence(option.title).replace(/^use /, '');
    const unsaid = findPackages(option).filter(
      (name) => ruledOut.includes(name) && !title.toLowerCase().includes(name),
    );
    return [title, unsaid.length > 0 ? `(${unsaid.join(', ')})` : ''].join(' ').trim() || [];
  });
  const choice = inSentence(entry.rule || chosen.title);
  return `${topic === '' ? '' : `${topic}: `}${choice}${others.length > 0 ? `, not ${others.join(' or ')}` : ''}`;
}
