// Whatever shows that the agent meant to ask counts as a question: a slip in its JSON must not let half a patch through.

import { join } from 'node:path';
import { TiebreakError } from '../../../base/errors.js';
import { LIMITS } from '../../../base/limits.js';
import { truncated } from '../../../base/wording.js';
import { collectFault } from '../../../decisions/index.js';
import { type AgentQuestion, agentQuestionFormat } from '../../../formats/generated/question.js';
import { parseJson } from '../../../formats/json.js';
import { oneLine, splitLines } from '../../../formats/text.js';
import { decodeText } from '../../../formats/utf8.js';
import { projectRedactor } from '../../../hosts/index.js';
import type { Issue } from '../../../issues/index.js';
import { findQuestions, getPage, openQuestions } from '../../../issues/index.js';
import { readBytes } from '../../../platform/files.js';
import { fs } from '../../../platform/fs.js';
import type { Project } from '../../../project/project.js';
import type { Work } from '../../../workspace/index.js';
import { checkoutGit, fromTop, QUESTION_FILE, readIssueCopy } from '../../../workspace/index.js';

const MOST_QUESTIONS = 10;
const STOP_CHARACTERS = 1000;
const UNSAID = 'The agent needs a decision, and did not say which. How should it go on?';

export function questionPath(work: Work): string {
  return join(work.root, QUESTION_FILE);
}

/** The questions that an agent has left in its worktree. `issue` is the checkout's. */
export async function readQuestions(project: Project, work: Work, issue: Issue): Promise<AgentQuestion[]> {
  const filed = fromFile(questionPath(work));
  const questions = grouped((filed.length > 0 ? filed : await fromCopy(project, work, issue)).slice(0, MOST_QUESTIONS));
  // The agent can read the copied `.env`, and what it asks will be committed.
  const { content } = projectRedactor(project);
  return JSON.parse(JSON.stringify(questions), (_, value) => (typeof value === 'string' ? content(value) : value));
}

/** The flag stands for one question without options, so those are put together. */
function grouped(questions: readonly AgentQuestion[]): readonly AgentQuestion[] {
  const worded = questions.filter(({ options }) => !options?.length);
  if (worded.length < 2) return questions;
  const joined = (key: 'question' | 'context'): string => worded.map((one) => one[key] ?? '').join(' ');
  return [
    ...questions.filter((one) => !worded.includes(one)),
    { question: joined('question'), context: joined('context') },
  ];
}

/** Why the agent gave up, if it wrote that in place of a question. */
export function readStop(project: Project, work: Work): string | undefined {
  const stop = collectFault([], () => parseValues(readQuestionFile(questionPath(work))))?.find(isStop);
  if (!stop) return undefined;
  const lead = stop.stop === 'test_is_wrong' ? 'the agent says that a test is wrong' : 'the agent could not finish';
  const reason = typeof stop.reason === 'string' ? oneLine(projectRedactor(project).content(stop.reason)) : '';
  return reason === '' ? lead : `${lead}: ${truncated(reason, STOP_CHARACTERS)}`;
}

function isStop(value: unknown): value is { stop: unknown; reason?: unknown } {
  return typeof value === 'object' && value !== null && 'stop' in value && !('question' in value);
}

function readQuestionFile(path: string): string {
  if (fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) throw new TiebreakError('it is a link');
  const bytes = readBytes(path, { name: QUESTION_FILE, maxBytes: LIMITS.questionBytes });
  return bytes ? decodeText(bytes, QUESTION_FILE).trim() : '';
}

function parseValues(text: string): unknown[] {
  return text === '' ? [] : [parseJson(text.replace(/^```\w*\s|\s```$/g, ''), QUESTION_FILE)].flat();
}

function fromFile(path: string): AgentQuestion[] {
  let text = '';
  try {
    text = readQuestionFile(path);
    return parseValues(text)
      .filter((value) => !isStop(value))
      .map((value) => (agentQuestionFormat.validate(value) ? value : { question: toWords(value) }));
  } catch (error) {
    if (!(error instanceof TiebreakError)) throw error;
    if (text !== '') return [{ question: text }];
    return [{ question: UNSAID, context: `Its question could not be read: ${error.diagnostic.message}.` }];
  }
}

function toWords(value: unknown): string {
  return typeof value === 'string' ? value.trim() || UNSAID : JSON.stringify(value);
}

async function fromCopy(project: Project, work: Work, issue: Issue): Promise<AgentQuestion[]> {
  const copy = readIssueCopy(project, work, issue);
  if (!copy?.decisionNeeded || (await isAsCommitted(project, work, copy))) return [];
  const added = addedQuestions(issue, copy);
  if (added.length > 0) return added;
  const old = new Set(splitLines(issue.text));
  const lines = getPage(copy.text).lines.filter((line) => !old.has(line) && /^[^#].*\w/.test(line));
  const question = lines.find((line) => line.includes('?'));
  const context = lines.filter((line) => line !== question).join(' ');
  return [{ question: question?.replace(/^\s*(?:[-*+]|\d+[.)])\s+/, '') ?? UNSAID, context }];
}

/** The flag of the committed issue may long have been answered in the checkout. */
async function isAsCommitted(project: Project, work: Work, copy: Issue): Promise<boolean> {
  const git = checkoutGit(project);
  const path = fromTop(work, copy.path);
  const committed = await git.ask(['rev-parse', '--quiet', '--verify', `${work.base}:${path}`]);
  return (
    committed !== undefined && committed === (await git.ask(['hash-object', '--path', path, join(work.path, path)]))
  );
}

function addedQuestions(issue: Issue, copy: Issue): AgentQuestion[] {
  try {
    const known = new Set(findQuestions(issue.text).map(({ hash }) => hash));
    return openQuestions(copy.text)
      .filter(({ hash }) => !known.has(hash))
      .map(({ text, options }) => ({
        question: text,
        options: options.map(({ title, text }) => ({
          title,
          description: text.includes(title)
            ? text.slice(text.indexOf(title) + title.length).replace(/^[\s.:*]+/, '')
            : text,
        })),
      }));
  } catch (error) {
    if (error instanceof TiebreakError) return [];
    throw error;
  }
}
