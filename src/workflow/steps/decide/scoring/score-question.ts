import { questionDeltas } from '../../../../capture/index.js';
import type { StepContext } from '../../context.js';
import { builtinScores } from './builtin/builtin-scores.js';
import { modelScores } from './model-scores.js';
import type { Scorecard } from './scorecard.js';
import type { Subject } from './subject.js';

/** Scores every option of a question, and gives its vetoes and its delta. It throws `HostFailedError` when a model gives no usable reply. */
export async function scoreQuestion(context: StepContext, subject: Subject): Promise<Scorecard> {
  const { host, project, signal } = context;
  const model = host.kind === 'model' ? host : undefined;
  const card = await (model ? modelScores(context, model, subject) : builtinScores(project, subject));
  const { issue, question, log } = subject;
  const deltas = await questionDeltas(project, question, {
    issueId: issue.id,
    entries: log.entries,
    host: model,
    signal,
  });
  const options = card.options.map((option) =>
    deltas.has(option.label) ? { ...option, delta: deltas.get(option.label) } : option,
  );
  return { ...card, options };
}
