import { type Entry, summarizeEntry } from '../../decisions/index.js';
import { pathMatcher } from '../../formats/glob.js';
import { BECAUSE } from '../../formats/rationale/statements.js';
import { oneLine } from '../../formats/text.js';
import { keywordCoverage, keywords } from '../../formats/words/terms.js';
import { readStance, takesOtherSide } from '../evidence/stance.js';
import { type Citation, changedFiles, type FileDiff, type Plan, type Reading, type Subject } from './subject.js';

const CHOICE_END = new RegExp(`\\.\\s|\\n\\n|\\b(?:${BECAUSE}|instead of|rather than)\\b|, not `, 'i');
const PROSE = /\.(?:mdx?|rst|txt|adoc)$/i;
const COMMENT = /^\s*(?:\/\/|\/\*|\*\s|#(?:\s|$)|--\s|<!--)/;
const WIDE =
  /\b(?:all|every|always|never|everywhere|across|(?:project|repo|system)-wide|conventions?|standard|policy|from now on|(?:future|other) (?:features|services|modules|work))\b/i;
const NARROW = /\b(?:only (?:for|in) this|this (?:issue|feature|task|workflow|fix) only|(?:feature-)?local to)\b/i;
const PASSING = /\b(?:for now|temporar(?:y|ily)|stopgap|one-off|workaround|throwaway|for the time being)\b/i;
const LONGEST_LINE = 300;
const CITED_LINES = 3;

/** Compares words. It sees that code names what was chosen, not that the code is right. */
export function readByWords(plan: Plan, subject: Subject, others: readonly Entry[]): Reading {
  const files = changedFiles(subject);
  const rivals = plan.rejected.map((name) => name.replace(/^(?:option|alternative) \w{1,2}\b\W*/i, ''));
  const statements = [plan.title, plan.decision].map(chosenPart);
  const sightings = statements.map((statement) => sight(distinctTerms(statement, rivals.join(' ')), files));
  const chosen = sightings.find(({ share }) => share >= 0.5);
  const deviations = rivals.flatMap((rival) => {
    const { share, citations } = sight(distinctTerms(rival, statements.join(' ')), files);
    const [first] = citations;
    if (chosen || !first || share < 0.5) return [];
    return `the code names "${rival}", which was rejected (${first.path}: ${first.quote})`;
  });
  for (const planned of files.length > 0 ? plan.files : []) {
    const matches = pathMatcher([planned]);
    if (!files.some(({ path }) => matches(path))) deviations.push(`the plan names ${planned}, which was not changed`);
  }
  const words = [plan.title, plan.decision, plan.rationale, plan.consequences].join('\n');
  return {
    implemented: chosen !== undefined,
    reason: chosen ? 'the added code names what was chosen' : 'the added code does not name what was chosen',
    citations: chosen?.citations ?? [],
    deviations,
    relevance: {
      cross_feature: WIDE.test(words) && !NARROW.test(words),
      non_obvious: plan.rejected.length > 0 || plan.rationale !== '',
      durable: !PASSING.test([plan.title, plan.decision, plan.rationale].join('\n')),
    },
    reverses: others.find((entry) => reverses(plan, entry))?.id,
  };
}

/** True when the plan turns down, or has rejected, what the entry chose. */
export function reverses(plan: Plan, entry: Entry): boolean {
  const old = chosenPart(summarizeEntry(entry));
  const opposed = takesOtherSide(readStance(plan.decision, ''), readStance(summarizeEntry(entry), ''));
  if (opposed && keywordCoverage(old, `${plan.title} ${plan.decision}`) >= 0.6) return true;
  const isRestated = keywordCoverage(old, chosenPart(plan.decision)) === 1;
  return (
    !isRestated &&
    plan.rejected.some((rival) => keywordCoverage(old, rival) >= 0.75 && keywordCoverage(rival, old) >= 0.5)
  );
}

function chosenPart(statement: string): string {
  return statement.split(CHOICE_END, 1)[0] ?? '';
}

function codeKeywords(text: string): string[] {
  return keywords(text.replace(/(?<=[a-z])(?=[A-Z])/g, ' ')).concat(keywords(text));
}

/** A word that both sides use says nothing about which was built. */
function distinctTerms(statement: string, rival: string): Set<string> {
  const shared = new Set(keywords(rival));
  return new Set(keywords(statement).filter((word) => !shared.has(word)));
}

function sight(terms: ReadonlySet<string>, files: readonly FileDiff[]): { share: number; citations: Citation[] } {
  const lines = files
    .filter(({ path }) => !PROSE.test(path))
    .flatMap(({ path, commit, added }) =>
      added
        .filter((line) => line.length <= LONGEST_LINE && !COMMENT.test(line))
        .map((line) => ({ path, commit, line, hits: new Set(codeKeywords(line).filter((word) => terms.has(word))) })),
    )
    .filter(({ hits }) => hits.size > 0)
    .sort((one, other) => other.hits.size - one.hits.size);
  const seen = new Set<string>();
  const citations: Citation[] = [];
  for (const { path, commit, line, hits } of lines) {
    if (citations.length === CITED_LINES || [...hits].every((word) => seen.has(word))) continue;
    for (const word of hits) seen.add(word);
    citations.push({ kind: 'diff', path, ...(commit && { commit }), quote: oneLine(line) });
  }
  return { share: seen.size / Math.max(terms.size, 1), citations };
}
