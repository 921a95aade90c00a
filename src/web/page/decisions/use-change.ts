import type { Actions } from '../../api.js';
import { href, navigate } from '../shell/router.js';
import { describeFollowUp, undoChange, useAction } from '../shell/use-action.js';
import { toast } from '../ui/toast.js';

type ChangePath = '/api/confirm' | '/api/dismiss' | '/api/outcome' | '/api/promote';

/** Changes an entry, says so, and offers to take it back. `save` and `changeAnswer` tell whether it was saved. */
export function useChange() {
  const { run, busy, error } = useAction();
  async function save<Path extends ChangePath>(done: string, path: Path, input: Actions[Path]['input']) {
    const report = await run<ChangePath>(path, input as Actions[ChangePath]['input']);
    if (!report) return false;
    const warnings = report.diagnostics.map(({ message }) => `Warning: ${message}`);
    const notes = [done, report.synced && `\`${report.synced}\` is updated.`, ...warnings];
    toast(notes.filter(Boolean).join(' '), { undo: undoChange(report) });
    return true;
  }
  async function changeAnswer(input: Actions['/api/change-answer']['input']) {
    const report = await run('/api/change-answer', input);
    if (!report) return false;
    const warnings = report.diagnostics.map(({ message }) => `Warning: ${message}`);
    toast(
      [
        report.logged ? 'The answer is changed.' : 'That is the answer already.',
        ...describeFollowUp(report),
        ...warnings,
      ].join(' '),
      {
        stays: true,
      },
    );
    if (report.logged) navigate(href('decisions', report.logged.id));
    return true;
  }
  return { busy, error, save, changeAnswer };
}

export type Change = ReturnType<typeof useChange>;
