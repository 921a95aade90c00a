import { href } from '../shell/router.js';
import { describeFollowUp, undoBy } from '../shell/use-action.js';
import { useApi } from '../shell/use-api.js';
import { Badge } from '../ui/badge.js';
import { Button } from '../ui/button.js';
import { Markdown } from '../ui/markdown.js';
import { Message } from '../ui/message.js';
import { InlineText } from '../ui/text.js';
import { AnswerInWords, useOptionKeys, useReason } from './controls.js';
import type { Question } from './items.js';
import { OptionCard, OptionWhatIf, scoresDiffer } from './option-card.js';
import { readDescription } from './option-text.js';
import { DetailHead } from './parts.js';
import { IssueText, Precedents, Unblocks } from './question-context.js';
import { useSettle } from './use-settle.js';

export function QuestionDetail({ question, onDone }: { question: Question; onDone: () => void }) {
  const { id, question_id, hash, options, suggested } = question;
  const precedents = useApi('/api/precedents', { id, question: question_id });
  const [reason, reasonField] = useReason();
  const { settle, disabled, notice } = useSettle(hash, onDone);
  const answer = (choose: string) =>
    settle(
      '/api/answer',
      { id, question: question_id, seen: hash, choose, reason },
      ({ selected, flag_set, logged }) => ({
        message: `${id}: ${selected ? `chose ${selected}` : 'answered'}. ${flag_set ? 'It has another question.' : 'It can go on.'}`,
        undo:
          logged &&
          undoBy('/api/dismiss', { ...logged, reason: 'The answer was taken back.' }, (report) =>
            [
              'The answer is dismissed.',
              ...(report.answered?.flagged ? [`${id} waits again.`] : describeFollowUp(report)),
            ].join(' '),
          ),
      }),
    );
  const showScores = scoresDiffer(options);
  const findKey = useOptionKeys(
    options.map(({ label }) => label),
    answer,
  );
  return (
    <article class="card stack">
      <DetailHead
        title={question.wording}
        isMarkdown
        facts={
          <>
            <Badge tone="warn">Waiting</Badge>
            <Badge>{question.priority}</Badge>
            <a href={href('runs', id)}>{id}</a>
            {question.title !== question.wording && (
              <span>
                <InlineText text={question.title} />
              </span>
            )}
          </>
        }
      >
        {question.context && <Markdown text={question.context} />}
        <p class="muted small">
          <Message text={question.reason} />
          {showScores &&
            question.scored_by &&
            !question.reason.includes(question.scored_by) &&
            ` Scored by ${question.scored_by}.`}
        </p>
      </DetailHead>
      {notice}
      {reasonField}
      {options.length > 0 && (
        <ul class="options plain-list">
          {options.map((option) => (
            <OptionCard
              key={option.label}
              option={option}
              showScores={showScores}
              description={readDescription(question.option_texts[option.label] ?? '', option.title)}
              mark={option.label === suggested ? 'Suggested' : undefined}
              whatIf={<OptionWhatIf decision={`${id}:${question_id}`} label={option.label} />}
              action={
                <Button
                  variant={option.label === suggested ? 'primary' : 'secondary'}
                  shortcut={findKey(option.label)}
                  disabled={disabled}
                  onClick={() => answer(option.label)}
                >
                  Choose {option.label}
                </Button>
              }
            />
          ))}
        </ul>
      )}
      <AnswerInWords
        label={options.length > 0 ? 'Or, in your words' : 'Your answer'}
        disabled={disabled}
        onAnswer={answer}
      />
      <div class="inbox-context">
        <Precedents resource={precedents} />
        <Unblocks question={question} />
      </div>
      <div class="inbox-context single">
        <IssueText id={id} />
      </div>
    </article>
  );
}
