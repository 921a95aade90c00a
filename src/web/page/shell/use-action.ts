import { useRef, useState } from 'preact/hooks';
import type { Actions, Reply } from '../../api.js';
import { toast } from '../ui/toast.js';
import { type ApiError, post } from './client.js';
import { refresh } from './live.js';

interface Action {
  /** Gives the reply, or undefined if the action failed (see `error`) or another is under way. */
  run<Path extends keyof Actions>(
    path: Path,
    input: Actions[Path]['input'],
  ): Promise<Reply<Actions[Path]['output']> | undefined>;
  readonly busy: boolean;
  readonly error: ApiError | undefined;
}

/** Writes through the server, one action at a time, and then refreshes what the page shows. */
export function useAction(onError?: (error: ApiError) => void): Action {
  const [state, setState] = useState<Omit<Action, 'run'>>({ busy: false, error: undefined });
  const underWay = useRef(false);
  const run: Action['run'] = async (path, input) => {
    if (underWay.current) return undefined;
    underWay.current = true;
    setState({ busy: true, error: undefined });
    try {
      const reply = await post(path, input);
      setState({ busy: false, error: undefined });
      return reply;
    } catch (error) {
      setState({ busy: false, error: error as ApiError });
      onError?.(error as ApiError);
      return undefined;
    } finally {
      underWay.current = false;
      refresh();
    }
  };
  return { run, ...state };
}

/** An action for a toast's Undo. */
export function undoBy<Path extends keyof Actions>(
  path: Path,
  input: Actions[Path]['input'],
  describe: (reply: Actions[Path]['output']) => string = () => 'Undone.',
) {
  return () =>
    void post(path, input)
      .then(
        (reply) => toast(describe(reply)),
        (error: Error) => toast(`Not undone. ${error.message}`, { stays: true }),
      )
      .finally(refresh);
}

/** Undoes one change of an entry, and is refused if the entry has changed again since. */
export function undoChange({ id, hash, changed }: { id: string; hash: string; changed: boolean }) {
  return changed
    ? undoBy('/api/undo', { id, seen: hash }, (report) => ['Undone.', ...describeFollowUp(report)].join(' '))
    : undefined;
}

/** Work that is built does not change with its answer, so a new issue is opened. */
export function describeFollowUp(report: {
  id: string;
  follow_up?: { id: string } | undefined;
  cancelled?: readonly string[] | undefined;
}): string[] {
  const { follow_up, cancelled = [] } = report;
  return [
    ...cancelled.map((id) => `The follow-up ${id} is cancelled.`),
    ...(follow_up ? [`Its work is built already, so ${follow_up.id} is opened to follow up.`] : []),
  ];
}
