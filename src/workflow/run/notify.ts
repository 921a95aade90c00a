import { errorMessage } from '../../base/errors.js';
import { shortHash } from '../../base/hash.js';
import { truncated } from '../../base/wording.js';
import type { Journal } from '../../engine/index.js';
import { oneLine } from '../../formats/text.js';
import type { Project } from '../../project/project.js';
import type { IssueOutcome } from '../scheduler/outcome.js';
import { answerCommand } from '../steps/decide/answer-command.js';
import type { QuestionReport } from '../steps/decide/report.js';
import type { NightReport } from './report.js';
import { tally } from './tally.js';

const TIMEOUT_MS = 30_000;
const MESSAGE_LENGTH = 1000;

interface Notice {
  readonly event: 'waiting' | 'end';
  readonly message: string;
  readonly id?: string;
  readonly report?: string;
  readonly [more: string]: unknown;
}

export interface Notifier {
  /** Tells of an issue that waits, once for each set of questions. The run does not wait for the command. */
  waiting(outcome: IssueOutcome): void;
  /** Settles once every notice has been passed on. */
  end(report: NightReport): Promise<void>;
}

/** Passes notices to `workflow.notify_cmd`, one at a time. Whatever becomes of them, the run goes on. */
export function createNotifier(project: Project, run: number, journal: Journal): Notifier {
  const command = project.config.workflow.notify_cmd?.trim();
  const told = new Set(journal.past.flatMap((record) => (record.type === 'notice' ? [record.topic] : [])));
  let sent = Promise.resolve();
  const send = (notice: Notice): void => {
    if (!command) return;
    sent = sent
      .then(() => deliver(project, command, { ...notice, run, project: project.root }))
      .catch((error) => project.warn({ message: `workflow.notify_cmd failed: ${errorMessage(error)}` }));
  };
  return {
    waiting({ id, title, reason, questions, held }) {
      const open = questions.filter(({ state }) => state === 'waiting');
      const topic = `${id} ${shortHash(open.map(({ hash }) => hash).join() || reason)}`;
      if (!command || told.has(topic)) return;
      told.add(topic);
      journal.append({ type: 'notice', topic });
      const asked = open.map((question) => ({
        id: question.id,
        question: question.question,
        context: question.context ?? '',
        options: question.options.map(({ label, title }) => ({
          label,
          title,
          text: question.option_texts?.[label] ?? title,
        })),
        command: answerCommand(id, question, open.length === 1),
      }));
      send({
        event: 'waiting',
        message: `${id} waits: ${open[0] ? describeQuestion(open[0]) : reason}`,
        id,
        title,
        reason,
        questions: asked,
        held,
      });
    },
    end({ state, stopped, issues, spent, path }) {
      const counts = tally(issues.map(({ result }) => result ?? 'left')) || 'no issues';
      const message = `Run ${run} ${stopped === null ? 'finished' : `stopped (${stopped})`}: ${counts}.`;
      const results = issues.map(({ id, result, reason }) => ({ id, result, reason }));
      send({ event: 'end', message, state, stopped, issues: results, spent, report: path });
      return sent;
    },
  };
}

/** Enough to answer from a phone. Each part is cut so that all of them fit. */
function describeQuestion({ question, context = '', options, option_texts }: QuestionReport): string {
  const parts = [context, ...options.map(({ label, title }) => option_texts?.[label] ?? `${label}: ${title}`)];
  const share = Math.floor((MESSAGE_LENGTH - question.length - 50) / parts.length) - 3;
  const texts = parts.filter(Boolean).map((part) => truncated(oneLine(part).replaceAll('**', ''), Math.max(share, 20)));
  return [question, ...texts].join(' | ');
}

async function deliver(project: Project, command: string, notice: Notice): Promise<void> {
  const { runProcess } = await import('../../platform/run-process.js');
  const { exitCode, signal, timedOut } = await runProcess(command, {
    cwd: project.root,
    input: `${JSON.stringify(notice)}\n`,
    env: {
      ...project.env,
      TIEBREAK_EVENT: notice.event,
      // A variable can hold neither a NUL nor a text of any length.
      TIEBREAK_MESSAGE: oneLine(notice.message)
        .replace(/\p{Cc}/gu, '')
        .slice(0, MESSAGE_LENGTH),
      TIEBREAK_ISSUE_ID: notice.id ?? '',
      TIEBREAK_REPORT: notice.report ?? '',
    },
    timeoutMs: TIMEOUT_MS,
  });
  // Its output is not quoted: that of a webhook call may hold the secret address.
  if (timedOut) throw new Error(`it did not end within ${TIMEOUT_MS / 1000} s`);
  if (exitCode !== 0)
    throw new Error(exitCode === undefined ? `it was ended by ${signal}` : `it exited with ${exitCode}`);
}
