import { useSettle } from '../inbox/use-settle.js';
import { Button } from '../ui/button.js';
import { Message } from '../ui/message.js';
import { Notice } from '../ui/states.js';
import { type ShownWork, WORK_STATES } from './work-states.js';

export function Standing({ shown }: { shown: ShownWork }) {
  return (
    <Notice tone={WORK_STATES[shown.state].tone}>
      <Message text={shown.reason} />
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
      {state === 'held' && (
        <div class="inbox-verdict">
          <Button variant="primary" disabled={disabled} onClick={approve}>
            Approve
          </Button>
        </div>
      )}
    </>
  );
}
