import type { Actions } from '../../api.js';
import { type ApiError, post } from '../shell/client.js';
import { refresh } from '../shell/live.js';
import { useAction } from '../shell/use-action.js';
import { toast } from '../ui/toast.js';

type ChangePath = '/api/confirm' | '/api/dismiss' | '/api/outcome' | '/api/promote';

/** Changes an entry, says so, and offers to take it back. `save` tells whether it was saved. */
export function useChange() {
  const { run, busy, error } = useAction();
  async function save<Path extends ChangePath>(done: string, path: Path, input: Actions[Path]['input']) {
    const report = await run<ChangePath>(path, input as Actions[ChangePath]['input']);
    if (!report) return false;
    const { id, changed, synced, diagnostics } = report;
    const notes = [
      done,
      synced && `\`${synced}\` is updated.`,
      ...diagnostics.map(({ message }) => `Warning: ${message}`),
    ];
    toast(notes.filter(Boolean).join(' '), changed ? () => undo(id) : undefined);
    return true;
  }
  return { busy, error: error?.message, save };
}

export type Save = ReturnType<typeof useChange>['save'];

function undo(id: string): void {
  post('/api/undo', { id })
    .then(
      () => toast('Undone.'),
      (error: ApiError) => toast(`Not undone. ${error.message}`),
    )
    .finally(refresh);
}
