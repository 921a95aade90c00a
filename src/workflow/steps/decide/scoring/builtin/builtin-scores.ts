import { type Option, openRepository, type Question } from '../../../../../issues/index.js';
import type { Project } from '../../../../../project/project.js';
import type { Subject } from '../scorecard.js';
import { type Criterion, type Scorecard, type ScoredOption, sumScores } from '../scorecard.js';
import { findVetoes } from '../vetoes.js';
import { assessmentSignals } from './assessments.js';
import { codeSignals } from './code-signals.js';
import { logSignals } from './log-signals.js';
import { recommendationSignals } from './recommendation.js';
import { mentionsIn, type Remark, remarksOn } from './remarks.js';
import { quoted, type Signal } from './signal.js';

/** The score of a criterion on which there is no evidence. */
const UNKNOWN = 1;
/** Without a firm signal, a lead counts only when this many points of lesser evidence agree. */
const LEAD_WITHOUT_FIRM_SIGNAL = 4;

const PLAN =
  /\b(?:steps|wiring|acceptance|files to|tests|integration map|scope|design|api|documentation|configuration|impact|dependent files)\b/i;
const CONDITION = /\b(?:if|unless|whether|either|only|depending|decide|choose|pick|vs|not|no)\b/i;

/** Scores without a model. Every point above or below `UNKNOWN` comes from a signal, and is cited. */
export async function builtinScores(project: Project, subject: Subject): Promise<Scorecard> {
  const { question } = subject;
  const remarks = remarksOn(subject);
  const recommendations = recommendationSignals(question, remarks);
  const signals = [
    ...recommendations,
    ...logSignals(subject),
    ...planSignals(question, remarks),
    ...assessmentSignals(question, remarks),
    ...(await codeSignals(await openRepository(project), question)),
  ];
  const options = question.options.map((option) =>
    scored(option, signals, findVetoes(subject, option, project.clock.now())),
  );
  const { abstained, reason } = verdictOn(options, signals, recommendations);
  return { by: { kind: 'host', host: 'builtin' }, options, abstained, reason };
}

function scored({ label, title }: Option, signals: readonly Signal[], vetoes: string[]): ScoredOption {
  const own = signals.filter((signal) => signal.label === label);
  const score = (criterion: Criterion): number =>
    Math.max(
      0,
      Math.min(
        3,
        own.reduce((sum, { points }) => sum + (points[criterion] ?? 0), UNKNOWN),
      ),
    );
  const isVetoed = vetoes.length > 0;
  const scores = {
    consistency: isVetoed ? 0 : score('consistency'),
    simplicity: score('simplicity'),
    testability: score('testability'),
    risk: isVetoed ? 0 : score('risk'),
  };
  return {
    label,
    title,
    scores,
    total: sumScores(scores),
    evidence: [...new Set(own.map(({ evidence }) => evidence))],
    vetoes,
  };
}

function verdictOn(
  options: readonly ScoredOption[],
  signals: readonly Signal[],
  recommendations: readonly Signal[],
): Pick<Scorecard, 'abstained' | 'reason'> {
  const abstain = (cause: string): Pick<Scorecard, 'abstained' | 'reason'> => ({
    abstained: true,
    reason: `The builtin heuristic abstains: ${cause}.`,
  });
  const [best, ...rivals] = options.toSorted((one, other) => other.total - one.total);
  if (!best) return abstain('there are no options');
  const sumOf = ({ points }: Signal): number => Object.values(points).reduce((sum, value) => sum + value, 0);
  if (recommendations.some((signal) => sumOf(signal) === 0)) return abstain("the issue's recommendations disagree");
  const firm = signals.filter((signal) => signal.firm);
  const dissent = firm.find((signal) => (signal.label === best.label ? sumOf(signal) < 0 : sumOf(signal) > 0));
  if (dissent) return abstain(`the evidence points both ways. On Option ${dissent.label}: ${dissent.evidence}`);
  const ground = firm.find(({ label }) => label === best.label)?.evidence;
  if (ground) return { abstained: false, reason: `${ground} (builtin heuristic, no model).` };
  if (rivals.every(({ label, vetoes }) => vetoes.length > 0 || firm.some((signal) => signal.label === label))) {
    return {
      abstained: false,
      reason: 'The log or the author speaks against every other option (builtin heuristic, no model).',
    };
  }
  if (rivals.every(({ total }) => best.total - total >= LEAD_WITHOUT_FIRM_SIGNAL)) {
    return { abstained: false, reason: 'Several lesser pieces of evidence agree (builtin heuristic, no model).' };
  }
  return abstain('no recommendation, rule or precedent sets one option apart, and the other evidence is thin');
}

/** An issue whose steps and criteria are written for one option, and never for another, leans on that option. */
function planSignals(question: Question, remarks: readonly Remark[]): Signal[] {
  const planned = remarks
    .filter(({ within, heading }) => !within && PLAN.test(heading))
    .flatMap(({ text }) =>
      mentionsIn(text, question)
        .filter(({ start, end }) => end - start > 3)
        .map(({ label, start }) => ({ label, text, start })),
    );
  const [first] = planned;
  if (!first || planned.some(({ label }) => label !== first.label)) return [];
  const plain = planned.filter(({ text, start }) => !CONDITION.test(text.slice(Math.max(0, start - 30), start + 20)));
  const [example] = plain;
  if (!example || plain.length <= planned.length / 2) return [];
  const evidence = `The issue's plan is written for it alone: ${quoted(example.text)}`;
  return [{ label: first.label, points: { consistency: plain.length > 1 ? 2 : 1 }, firm: plain.length > 1, evidence }];
}
