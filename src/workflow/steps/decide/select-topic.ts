import { UsageError } from '../../../base/errors.js';
import { oneLine } from '../../../formats/text.js';
import type { Topic } from './topics.js';

/** The topic that `--question` names: by its id, its number or its whole text. */
export function namedTopic(issueId: string, topics: readonly Topic[], typed: string): Topic {
  const wanted = oneLine(typed).toLowerCase();
  const byText = topics.filter(({ question }) => question.text.toLowerCase() === wanted);
  const topic =
    topics.find(({ question }) => question.id === wanted || question.id === `q${wanted}`) ??
    (byText.length === 1 ? byText[0] : undefined);
  if (topic) return topic;
  const known = topics.map(({ question }) => `${question.id} (${question.text})`).join(', ');
  throw new UsageError(`${issueId} has no question "${oneLine(typed)}"`, {
    remedy: known === '' ? 'It has none at all.' : `Give one of ${known}.`,
  });
}
