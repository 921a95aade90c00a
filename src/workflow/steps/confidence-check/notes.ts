import { readOutline } from '../../../formats/markdown.js';
import type { Issue } from '../../../issues/index.js';
import { getPage } from '../../../issues/index.js';
import type { Config } from '../../../project/config.js';
import { generatedLines } from '../../generated-lines.js';
import { listUnder, paragraphs, quoted, readBullets } from '../wording.js';
import { type Criterion, OUTCOME, outcomeLabel, STOP_BELOW, sumMarks } from './criteria.js';

export const NOTES = { name: 'confidence', section: 'Confidence Check Notes' } as const;

type Thresholds = Config['commands']['confidence_gate'];

const GAPS = 'Gaps to Address';
const RISKS = 'Outcome Risk Factors';
const CONCERNS = 'Concerns';

interface Scoring {
  readonly by: string;
  readonly criteria: readonly Criterion[];
  readonly choice: string | undefined;
}

/** The notes on a scoring. They hold no date, so that the same scoring gives the same text. */
export function notesOn({ by, criteria, choice }: Scoring, thresholds: Thresholds): string[] {
  const [confidence, outcome] = [sumMarks(criteria, 'readiness'), sumMarks(criteria, 'outcome')];
  const short = (wanted: Criterion['score']): string[] =>
    criteria
      .filter(({ score, points, max }) => score === wanted && points < max)
      .toSorted((one, other) => other.max - other.points - (one.max - one.points))
      .map(({ name, points, max, reason }) => `${name} (${points}/${max}): ${reason}`);
  const hasGaps = confidence < Math.max(STOP_BELOW, thresholds.readiness_threshold);
  const concerns = [
    ...(!hasGaps && confidence < 90 ? short('readiness') : []),
    ...(choice ? [`To decide: ${choice}`] : []),
  ];
  const scorer = by === 'builtin' ? 'builtin, a heuristic that uses no model' : quoted(by);
  return paragraphs(
    [`Readiness ${confidence}/100, outcome ${outcome}/100 (${outcomeLabel(outcome)}). Scored by ${scorer}.`],
    [
      '| Criterion | Points | Reason |',
      '|---|---|---|',
      ...criteria.map(({ name, points, max, reason }) => `| ${name} | ${points}/${max} | ${reason} |`),
    ],
    listUnder(CONCERNS, concerns),
    listUnder(GAPS, hasGaps ? short('readiness') : []),
    listUnder(RISKS, outcome < thresholds.outcome_threshold ? short('outcome') : []),
  );
}

/** What we wrote under the notes' H3s. */
export function ownNotes(text: string): string[] {
  const lines = generatedLines(text, NOTES.name);
  const start = lines.findIndex((line) => line.startsWith('### '));
  return start === -1 ? [] : lines.slice(start);
}

/** What a person or little-loops wrote in the last section of notes. */
export function authoredNotes(text: string): string[] {
  const { headings, prose } = getPage(text);
  const section = headings.findLast(({ level, text }) => level === 2 && /^confidence check notes$/i.test(text));
  return section ? prose.slice(section.start + 1, section.end) : [];
}

/** Why an issue is under the thresholds, in the words of its notes or else of its scores; empty when it is not. */
export function listGaps({ text, fields, confidence = 0, outcome = 0 }: Issue, thresholds: Thresholds): string[] {
  const { enabled, readiness_threshold, outcome_threshold } = thresholds;
  if (!enabled || (confidence >= readiness_threshold && outcome >= outcome_threshold)) return [];
  const own = ownNotes(text);
  const { headings, lines } = readOutline((own.length > 0 ? own : authoredNotes(text)).join('\n'));
  const under = (...titles: string[]): string[] =>
    headings
      .filter((heading) => titles.some((title) => heading.text.startsWith(title)))
      .flatMap(({ start, end }) => readBullets(lines.slice(start + 1, end)));
  const gaps: string[] = [];
  if (confidence < readiness_threshold) {
    const named = under(GAPS).length > 0 ? under(GAPS) : under(CONCERNS);
    const bare = `Readiness is ${confidence}, under ${readiness_threshold}, and no notes say why.`;
    gaps.push(...(named.length > 0 ? named : [bare]));
  }
  if (outcome < outcome_threshold) {
    const parts = Object.entries(OUTCOME)
      .filter(([key]) => Number(fields[`score_${key}`]) < 18)
      .map(([key, name]) => `${name} (${Number(fields[`score_${key}`])}/25)`);
    const why = parts.length > 0 ? `: ${parts.join(', ')}` : ', and no notes say why';
    gaps.push(
      ...(under(RISKS).length > 0 ? under(RISKS) : [`Outcome is ${outcome}, under ${outcome_threshold}${why}.`]),
    );
  }
  return gaps;
}
