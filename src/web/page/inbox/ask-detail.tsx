import { formatTime } from '../runs/wording.js';
import { Badge } from '../ui/badge.js';
import { Button } from '../ui/button.js';
import { AnswerInWords, useOptionKeys } from './controls.js';
import type { Ask } from './items.js';
import { DetailHead } from './parts.js';
import { useSettle } from './use-settle.js';

export function AskDetail({ ask, onDone }: { ask: Ask; onDone: () => void }) {
  const { loop, hash, options } = ask;
  const { settle, disabled, notice } = useSettle(hash, onDone);
  const answer = (words: string) =>
    settle('/api/loop-answer', { loop, hash, answer: words }, () => ({
      message: `Answered. \`tiebreak loop resume ${loop}\` goes on from here.`,
    }));
  const findKey = useOptionKeys(options, answer);
  return (
    <article class="card stack">
      <DetailHead
        title={ask.question}
        facts={
          <>
            <Badge tone="warn">Waiting</Badge>
            <span>
              The loop <code>{loop}</code>, at <code>{ask.state}</code>, since {formatTime(ask.asked_at)}
            </span>
          </>
        }
      />
      {notice}
      {options.length === 0 ? (
        <AnswerInWords label="Your answer" disabled={disabled} onAnswer={answer} />
      ) : (
        <div class="row">
          {options.map((option) => (
            <Button key={option} shortcut={findKey(option)} disabled={disabled} onClick={() => answer(option)}>
              {option}
            </Button>
          ))}
        </div>
      )}
    </article>
  );
}
