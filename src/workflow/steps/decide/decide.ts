import { TiebreakError } from '../../../base/errors.js';
import { type Log, readSoundLog } from '../../../decisions/index.js';
import {
  editIssue,
  findQuestions,
  type Issue,
  type Option,
  type Question,
  readIssue,
  setDecisionNeeded,
  withText,
} from '../../../issues/index.js';
import { raiseFlag } from '../../raise-flag.js';
import type { StepContext } from '../context.js';
import { refineIssue } from '../refine/refine.js';
import { FLAG_QUESTION } from './answer-command.js';
import { type Reply, recordPersonAnswer } from './person-answer.js';
import { actorName } from './rationale.js';
import { type Answer, type Context, type Plan, type Recorded, record, tidyScores, topicNow } from './record.js';
import {
  answeredReport,
  type DecideReport,
  decidedReport,
  decideReport,
  type QuestionReport,
  waitingReport,
  withTexts,
} from './report.js';
import { type Kept, keptScorecard, readKept, scoredHash, updateKept } from './scorecards.js';
import { scorecardFor } from './scores.js';
import { statedPreference } from './scoring/builtin/author-marker.js';
import type { Scorecard } from './scoring/scorecard.js';
import { findVetoes } from './scoring/vetoes.js';
import { type Decider, NO_OPTIONS, readStanding, scoredReport, whyOnlyAPerson, whyUnanswered } from './standing.js';
import { listTopics, namedTopic, type Topic } from './topics.js';

export interface DecideOptions extends SettleOptions {
  /** Only this question; every open one by default. */
  readonly question?: string;
}

export interface Validation extends DecideReport {
  readonly status: 'OPTIONS_FOUND' | 'OPTIONS_MISSING';
}

interface SettleOptions {
  readonly decider: Decider;
  /** Puts each question to a person, and then no host chooses. */
  readonly ask?: (issueId: string, question: QuestionReport) => Promise<Reply>;
}

interface Settled {
  readonly issue: Issue;
  readonly report: QuestionReport;
  readonly hasQuit?: boolean;
}

interface Weighed {
  /** How the question stands if nobody answers it. */
  readonly waiting: QuestionReport;
  readonly card?: Scorecard;
  /** What the host would answer, if it may. */
  readonly answer?: Answer;
}

interface Preferred {
  readonly answer?: Answer;
  /** Why a preference that is there cannot be followed. */
  readonly objection?: string;
}

/** Scores each open question of an issue, records the answers that may be given, and leaves the rest waiting. */
export async function decideIssue(context: StepContext, id: string, options: DecideOptions): Promise<DecideReport> {
  const { project, dryRun } = context;
  const read = await readIssue(project, id);
  // No answer could be written, so none is paid for.
  if (read.damage) throw new TiebreakError(read.damage.message, read.damage);
  let issue = await withOptions(context, read, options);
  const log = await readSoundLog(project);
  const topics = listTopics(issue, log);
  const named = options.question === undefined ? undefined : namedTopic(issue.id, topics, options.question);
  const reports: QuestionReport[] = [];
  let hasQuit = false;
  for (const topic of topics) {
    if (hasQuit || topic.state === 'answered' || (named && topic !== named)) {
      reports.push(...readStanding(project, issue, log, [topic]));
      continue;
    }
    const settled = await settle(context, issue, topic, options);
    issue = settled.issue;
    hasQuit = settled.hasQuit ?? false;
    reports.push(settled.report);
  }
  project.drafts?.set(issue.path, issue.text);
  if (!issue.decisionNeeded) await tidyScores(context, issue);
  return decideReport(issue, reports, dryRun, named && reports[topics.indexOf(named)]);
}

async function withOptions(context: StepContext, issue: Issue, { question }: DecideOptions): Promise<Issue> {
  const [first] = listTopics(issue, await readSoundLog(context.project));
  const lacksOptions = first?.question.id === FLAG_QUESTION && first.state === 'open';
  // A dry run could not keep what a model deposits, so it does not pay for it.
  if (!lacksOptions || question !== undefined || context.dryRun) return issue;
  await refineIssue(context, issue.id, { wantOptions: true });
  return readIssue(context.project, issue.id);
}

/** Says whether an issue has options to decide between. It scores nothing and does not read the log. */
export function validateOptions(issue: Issue, question?: string): Validation {
  const topics = findQuestions(issue.text).map((question): Topic => ({ question, state: 'open' }));
  const reports = topics.map((topic) =>
    topic.question.answered
      ? { ...answeredReport(topic), reason: 'The issue answers it.' }
      : waitingReport(topic.question, 'It is open, and was not scored.'),
  );
  if (reports.length === 0) {
    const reason = 'OPTIONS_MISSING: the issue lists no two options to choose between.';
    return { ...decideReport(issue, reports, true), reason, status: 'OPTIONS_MISSING' };
  }
  const named = question === undefined ? undefined : reports[topics.indexOf(namedTopic(issue.id, topics, question))];
  return { ...decideReport(issue, reports, true, named), status: 'OPTIONS_FOUND' };
}

/** Takes one unanswered question as far as it can go. */
async function settle(context: StepContext, issue: Issue, topic: Topic, options: SettleOptions): Promise<Settled> {
  const { question } = topic;
  if (topic.state === 'interrupted') {
    const finished = await record(context, issue, question, asHost());
    return settled(finished, waitingReport(question, 'Its log entry was withdrawn while it was being written.'));
  }
  const weigh = question.options.length > 0 ? weighOptions : weighProse;
  const { waiting, card, answer } = await weigh(context, issue, topic, options.decider);
  if (answer && !options.ask) return settled(await record(context, issue, question, asHost(answer)), waiting);

  const held = card || !issue.decisionNeeded ? await hold(context, issue, question, card) : { issue, topic };
  const reply = held.topic.state === 'answered' ? undefined : await options.ask?.(issue.id, withTexts(issue, waiting));
  if (typeof reply !== 'object') {
    const reason = answer ? `Not confirmed. ${waiting.reason}` : waiting.reason;
    return { ...settled(held, { ...waiting, reason }), hasQuit: reply === 'quit' };
  }
  return settled(await recordPersonAnswer(context, held.issue, { ...reply, question, card, named: false }), waiting);
}

/** Whatever somebody recorded while the host was scoring comes first. */
function asHost(answer?: Answer): Plan {
  return ({ state }) => {
    if (state === 'interrupted') return 'finish';
    return state === 'open' && answer ? answer : 'leave';
  };
}

function settled({ issue, topic, entry }: Recorded, waiting: QuestionReport): Settled {
  if (entry) return { issue, report: { ...decidedReport(topic.question, entry), scored_by: waiting.scored_by } };
  return { issue, report: topic.state === 'answered' ? answeredReport(topic) : waiting };
}

async function weighOptions(context: StepContext, issue: Issue, topic: Topic, decider: Decider): Promise<Weighed> {
  const { project } = context;
  const card = await scorecardFor(context, issue, topic, 'current');
  const waiting = scoredReport(project, topic, card, decider);
  const choice = topic.question.options.find(({ label }) => label === waiting.suggested);
  if (!choice || card.abstained || whyOnlyAPerson(project, topic, decider)) return { waiting, card };
  return { waiting, card, answer: { choice, reason: waiting.reason, by: card.by, card } };
}

async function weighProse({ project }: StepContext, issue: Issue, topic: Topic, decider: Decider): Promise<Weighed> {
  const { question } = topic;
  if (whyOnlyAPerson(project, topic, decider))
    return { waiting: waitingReport(question, whyUnanswered(project, topic, decider)) };
  const { answer, objection } = preferredAnswer(issue, question, await readSoundLog(project), project.clock.now());
  return { waiting: waitingReport(question, [NO_OPTIONS, objection ?? []].flat().join(' ')), answer };
}

/** The answer that an issue without options gives in its own prose. The log may veto it like any option. */
function preferredAnswer(issue: Issue, question: Question, log: Log, now: Date): Preferred {
  const preference = statedPreference({ issue, question, log });
  if (!preference) return {};
  const { choice, quote, line } = preference;
  const place = { start: line, end: line + 1, calloutLine: line + 1, calloutIndent: '' };
  const option: Option = { label: 'A', title: choice, text: quote, form: 'plain', ...place };
  const vetoes = findVetoes({ issue, question, log }, option, now);
  if (vetoes.length > 0) return { objection: `What it prefers, "${choice}", is vetoed: ${vetoes.join('; ')}.` };
  const reason = `The issue lists no options, and states a preference: "${quote}"`;
  return { answer: { choice, reason, by: { kind: 'host', host: 'builtin' } } };
}

/** Leaves a question waiting: its scores are kept, and an issue that came without the flag gets it. */
async function hold(context: Context, issue: Issue, question: Question, card?: Scorecard): Promise<Recorded> {
  const { project, dryRun } = context;
  if (dryRun) {
    return {
      issue: withText(issue, setDecisionNeeded(issue.text, true)),
      topic: await topicNow(project, issue, question),
    };
  }
  const held = await editIssue(project, issue.id, async (current) => {
    if ((await topicNow(project, current, question)).state === 'answered') return current.text;
    if (card) updateKept(project, current, newScores(readKept(project, issue.id), issue, question, card));
    return issue.decisionNeeded ? current.text : raiseFlag(withText(current, setDecisionNeeded(current.text, true)));
  });
  return { issue: held, topic: await topicNow(project, held, question) };
}

/** Scores that were only read back stay as they are on disk, though their vetoes may have changed. */
function newScores(kept: Kept, issue: Issue, question: Question, card: Scorecard): Kept {
  const issue_hash = scoredHash(issue);
  const added = { [question.hash]: { issue_hash, ...card } };
  const earlier = keptScorecard(kept, question);
  if (earlier?.issueHash !== issue_hash) return added;
  const gist = ({ by, options, abstained }: Scorecard): string =>
    JSON.stringify([actorName(by), abstained, options.map(({ scores }) => scores)]);
  const isOutranked = card.by.host === 'builtin' && earlier.card.by.host !== 'builtin';
  return isOutranked || gist(earlier.card) === gist(card) ? {} : added;
}
