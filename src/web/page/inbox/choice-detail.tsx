import { href } from '../shell/router.js';
import { describeFollowUp, undoChange } from '../shell/use-action.js';
import { useApi } from '../shell/use-api.js';
import { Badge } from '../ui/badge.js';
import { Message } from '../ui/message.js';
import { Loaded } from '../ui/states.js';
import { InlineText } from '../ui/text.js';
import { useReason, Verdict } from './controls.js';
import type { Choice } from './items.js';
import { OptionCard, scoresDiffer } from './option-card.js';
import { DetailHead } from './parts.js';
import { useSettle } from './use-settle.js';

/** A choice that a host made alone. It binds already; dismissing it puts the question to a person. */
export function ChoiceDetail({ choice, onDone }: { choice: Choice; onDone: () => void }) {
  const { id, hash: seen, issue, decided_by, selected } = choice;
  const entry = useApi('/api/entry', { id });
  const [reason, reasonField] = useReason();
  const { settle, disabled, notice } = useSettle(seen, onDone);
  const confirm = () =>
    settle('/api/confirm', { id, seen, reason }, (report) => ({
      message: 'Confirmed.',
      undo: undoChange(report),
    }));
  const dismiss = () =>
    settle('/api/dismiss', { id, seen, reason }, (report) => ({
      message: [
        'Dismissed.',
        ...(report.answered?.flagged ? [`The question of ${issue} now waits for you.`] : describeFollowUp(report)),
      ].join(' '),
    }));
  return (
    <article class="card stack">
      <DetailHead
        title={choice.title}
        facts={
          <>
            <Badge tone="info">Provisional</Badge>
            {issue && <a href={href('runs', issue)}>{issue}</a>}
            <span>Chosen by {[decided_by?.host, decided_by?.model].filter(Boolean).join(', ')}</span>
            <a href={href('decisions', id)}>Open in the log</a>
          </>
        }
      >
        {choice.question?.text && (
          <p>
            <strong>Asked:</strong> <InlineText text={choice.question.text} />
          </p>
        )}
        {choice.statement !== choice.title && (
          <p>
            <strong>
              <InlineText text={choice.statement} />
            </strong>
          </p>
        )}
        <p class="prose">
          <Message text={choice.rationale} />
        </p>
        <p class="muted small">
          This choice holds already. Confirm it to make it yours, or dismiss it to choose again.
        </p>
      </DetailHead>
      {notice}
      <Verdict disabled={disabled} onConfirm={confirm} onReject={dismiss}>
        {reasonField}
      </Verdict>
      <Loaded resource={entry}>
        {({ options = [] }) => (
          <ul class="options plain-list">
            {options.map((option) => (
              <OptionCard
                key={option.label}
                option={option}
                showScores={scoresDiffer(options)}
                mark={option.label === selected ? 'Chosen' : undefined}
              />
            ))}
          </ul>
        )}
      </Loaded>
    </article>
  );
}
