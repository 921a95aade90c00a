import { useRef } from 'preact/hooks';
import { useSettle } from '../inbox/use-settle.js';
import { useDraft } from '../shell/drafts.js';
import { Button } from '../ui/button.js';
import { Message } from '../ui/message.js';
import { Notice } from '../ui/states.js';
import { InlineText } from '../ui/text.js';
import { type ShownWork, WORK_STATES } from './work-states.js';

const NEXT_STEPS: Readonly<Partial<Record<ShownWork['state'], string>>> = {
  held: 'Approve it if it is right as it stands. Otherwise retry it with a hint, or reject it.',
  failed: 'Work that has failed cannot be approved. Retry it with a hint, or reject it.',
  obstructed: 'It has passed its checks. Once the way is clear, the next run lands it without an agent.',
  proven: 'The next run lands it without an agent.',
  unfinished: 'The next run goes on with it.',
  reverted: 'Say why, and reject it. The issue then reopens, and the next agent is told.',
  rejected: 'The next run takes the issue up again.',
};

/** Why the work stands where it does, and what comes next. */
export function Standing({ shown: { state, reason, work, verdicts, next: command } }: { shown: ShownWork }) {
  const findings = state === 'held' || state === 'failed' ? (work?.findings ?? []) : [];
  const causes = findings.length > 0 ? findings.map(({ detail }) => detail) : [reason];
  const advice = NEXT_STEPS[state === 'held' && !verdicts.includes('approve') ? 'failed' : state];
  const next = advice ?? (command && `To finish the issue, run \`${command}\`.`);
  return (
    <Notice tone={WORK_STATES[state].tone}>
      <div class="stack tight">
        {causes.map((cause) => (
          <p key={cause}>
            <Message text={cause.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase())} />
          </p>
        ))}
        {next && (
          <p class="small muted">
            <InlineText text={next} />
          </p>
        )}
      </div>
    </Notice>
  );
}

/** No single key gives a verdict: it lands, drops or reverts code, and has no Undo. */
export function Verdicts({ shown, onDone }: { shown: ShownWork; onDone: () => void }) {
  const { id, state, work, commit, verdicts } = shown;
  const tree = work?.tree ?? commit ?? undefined;
  const [typed, setTyped] = useDraft('reason');
  const field = useRef<HTMLTextAreaElement>(null);
  const { settle, busy, disabled, notice } = useSettle(`${state} ${tree}`, onDone);
  const words = typed.trim();
  const done = ({ reason }: { reason: string }) => ({ message: `${id}: ${reason}`, stays: true });
  const reject = () => field.current?.reportValidity() && settle('/api/reject', { id, tree, reason: words }, done);
  const retry = () => settle('/api/retry', { id, tree, hint: words || undefined }, done);
  const [mayReject, mayRetry] = [verdicts.includes('reject'), verdicts.includes('retry')];
  if (verdicts.length === 0) return <>{notice}</>;
  return (
    <>
      {notice}
      <div class="review-verdicts">
        {(mayReject || mayRetry) && (
          <textarea
            ref={field}
            rows={1}
            required
            aria-label="Reason or hint"
            placeholder={
              mayRetry ? 'A hint for a retry, or why you reject it' : 'Why you reject it. The next agent is told.'
            }
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
        )}
        {mayRetry && (
          <Button disabled={disabled} onClick={retry}>
            Retry
          </Button>
        )}
        {mayReject && (
          <Button variant="danger" disabled={disabled} onClick={reject}>
            {state === 'landed' ? 'Reject and revert' : 'Reject'}
          </Button>
        )}
        {verdicts.includes('approve') && (
          <Button variant="primary" disabled={disabled} onClick={() => settle('/api/approve', { id, tree }, done)}>
            Approve
          </Button>
        )}
      </div>
      {busy && <Notice tone="info">Working on it. If the checks have to run, this takes as long as they do.</Notice>}
    </>
  );
}
