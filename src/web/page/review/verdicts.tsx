import { useSettle } from '../inbox/use-settle.js';
import { Button } from '../ui/button.js';
import { Message } from '../ui/message.js';
import { Notice } from '../ui/states.js';
import { type ShownWork, WORK_STATES } from './work-states.js';

const NEXT_STEPS: Readonly<Partial<Record<ShownWork['state'], string>>> = {
  held: 'Approve it if it is right as it stands. Otherwise retry it with a hint, or reject it.',
  failed: 'Work that fails its checks cannot be approved. Retry it with a hint, or reject it.',
  obstructed: 'It has passed its checks. Once the way is clear, the next run lands it without an agent.',
  proven: 'The next run lands it without an agent.',
  unfinished: 'The next run goes on with it.',
  handed_over: 'Merge that branch to finish the issue.',
};

/** Why the work stands where it does, and what comes next. */
export function Standing({ shown: { state, reason, work, verdicts } }: { shown: ShownWork }) {
  const findings = state === 'held' || state === 'failed' ? (work?.findings ?? []) : [];
  const causes = findings.length > 0 ? findings.map(({ detail }) => detail) : [reason];
  const next = NEXT_STEPS[state === 'held' && !verdicts.includes('approve') ? 'failed' : state];
  return (
    <Notice tone={WORK_STATES[state].tone}>
      <div class="stack tight">
        {causes.map((cause) => (
          <p key={cause}>
            <Message text={cause.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase())} />
          </p>
        ))}
        {next && <p class="small muted">{next}</p>}
      </div>
    </Notice>
  );
}

export function Verdicts({ shown, onDone }: { shown: ShownWork; onDone: () => void }) {
  const { id, state, work } = shown;
  const tree = work?.tree ?? '';
  const { settle, disabled, notice } = useSettle(`${state} ${tree}`, onDone);
  const approve = () => settle('/api/approve', { id, tree }, ({ reason }) => ({ message: `${id}: ${reason}` }));
  return (
    <>
      {notice}
      {shown.verdicts.includes('approve') && (
        <div class="inbox-verdict">
          <Button variant="primary" disabled={disabled} onClick={approve}>
            Approve
          </Button>
        </div>
      )}
    </>
  );
}
