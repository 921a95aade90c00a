import {
  activeEntries,
  type Entry,
  isRequiredRule,
  type Log,
  pathsUnder,
  summarizeEntry,
  whyInactive,
} from '../../../../decisions/index.js';
import { BrokenPattern, matchesIn } from '../../../../formats/pattern.js';
import { oneLine } from '../../../../formats/text.js';
import { affirmedBy, type Issue, listCodeBlocks, namesIn, type Option, shortened } from '../../../../issues/index.js';
import { findPackages } from '../../../../rules/index.js';
import type { Topic } from '../topics.js';
import { rejectedAs } from './decision-wording.js';
import { addsDependency, breaksWording } from './rule-wording.js';
import type { Scorecard, Subject } from './scorecard.js';

type Outcome = { readonly found: string | undefined } | { readonly fault: string };

const BREAKS_RULE = 'breaks required rule';

/**
 * Why no host may choose an option: one line for each required rule that it breaks and each decision that rejected it.
 * `reported` holds the ids of entries that a model says it goes against; they add vetoes and never lift one.
 */
export function findVetoes(subject: Subject, option: Option, now: Date, reported: readonly string[] = []): string[] {
  const active = activeEntries(subject.log);
  const exceptions = active.filter((entry) => entry.type === 'exception' && covers(entry, subject, option, now));
  return active.flatMap((entry) => {
    if (exceptions.some(({ rule_ref }) => rule_ref === entry.id)) return [];
    const isReported = reported.includes(entry.id);
    if (isRequiredRule(entry)) return ruleVeto(entry, option, subject, isReported) ?? [];
    if (entry.type !== 'decision') return [];
    const rejected = rejectedAs(entry, option, subject);
    if (rejected) return [`decision ${entry.id} rejected "${shortened(oneLine(rejected))}"`];
    return isReported ? [`contradicts decision ${cite(entry)}`] : [];
  });
}

export function breaksRule(veto: string): boolean {
  return veto.startsWith(BREAKS_RULE);
}

/** An entry's id with what it says. */
export function cite(entry: Entry): string {
  return `${entry.id} ("${shortened(oneLine(summarizeEntry(entry)))}")`;
}

function ruleVeto(rule: Entry, option: Option, subject: Subject, isReported: boolean): string | undefined {
  const broken = `${BREAKS_RULE} ${cite(rule)}`;
  if (isReported) return broken;
  const { forbid, paths = [] } = rule.check ?? {};
  // A bare file name may stand in any folder, so only whole paths show that the option keeps out of the rule's way.
  const named = optionPaths(option);
  if (
    paths.length > 0 &&
    named.length > 0 &&
    named.every((path) => path.includes('/')) &&
    pathsUnder(paths, named).length === 0
  ) {
    return undefined;
  }
  if (breaksWording(rule, option, subject) || usesForbiddenPackage(rule, option)) return broken;
  if (forbid === undefined) return undefined;
  const outcome = findForbidden(forbid, option);
  if ('fault' in outcome) return `cannot be checked against required rule ${cite(rule)}: ${outcome.fault}`;
  return outcome.found === undefined ? undefined : `${broken} with "${shortened(oneLine(outcome.found))}"`;
}

function usesForbiddenPackage({ check }: Entry, option: Option): boolean {
  const { forbid_dependency: dependencies = [], forbid_import: imports = [] } = check ?? {};
  if (dependencies.includes('*') && addsDependency(option)) return true;
  const forbidden = [...dependencies, ...imports].map((name) => name.toLowerCase());
  return forbidden.length > 0 && findPackages(option).some((name) => forbidden.includes(name.toLowerCase()));
}

function covers(exception: Entry, { issue }: Subject, option: Option, now: Date): boolean {
  if (whyInactive(exception, { issue: issue.id, now }) !== undefined) return false;
  if (!exception.paths?.length) return true;
  const named = optionPaths(option);
  return named.length > 0 && pathsUnder(exception.paths, named).length === named.length;
}

function optionPaths({ text }: Option): readonly string[] {
  return namesIn(text.split('\n')).paths;
}

/** Looks for a rule's `check.forbid` in an option's code, and in what its prose says it does. */
function findForbidden(pattern: string, option: Option): Outcome {
  const clauses = affirmedBy(option);
  // A pattern written for code may be anchored to the start of a line.
  const spans = clauses.flatMap((clause) => clause.split('`').filter((_, index) => index % 2 === 1));
  const texts = [...listCodeBlocks(option.text), ...spans, ...clauses.map((clause) => clause.replaceAll('`', ''))];
  try {
    return { found: matchesIn(pattern, 'im', texts)[0]?.found };
  } catch (error) {
    if (error instanceof BrokenPattern) return { fault: error.message };
    throw error;
  }
}

/** A topic with the log that it is held against. Its own earlier answers, which a new one replaces, are left out. */
export function buildSubject(issue: Issue, { question, entry, rivals }: Topic, log: Log): Subject {
  const isEarlier = (other: Entry): boolean =>
    rivals?.includes(other) || (other.issue === issue.id && other.question?.id === entry?.question?.id);
  return { issue, question, log: entry ? { entries: log.entries.filter((other) => !isEarlier(other)) } : log };
}

/** The same scores, vetoed by the log as it is now. What a model reported counts while that entry still binds. */
export function withFreshVetoes(card: Scorecard, subject: Subject, now: Date): Scorecard {
  const options = card.options.map((scored) => {
    const option = subject.question.options.find(({ label }) => label === scored.label);
    return option ? { ...scored, vetoes: findVetoes(subject, option, now, scored.goes_against) } : scored;
  });
  return { ...card, options };
}
