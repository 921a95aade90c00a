import { counted } from '../../base/wording.js';
import { oneLine } from '../../formats/text.js';
import type { Progress } from '../../workflow/index.js';
import { duration } from '../../workflow/index.js';
import { note, showLiveLines, styled } from '../output.js';
import { fitWidth } from '../table.js';
import { styledState } from './results.js';

interface Worker {
  readonly step: string;
  readonly since: number;
  activity?: string;
}

const TICK_MS = 250;
const STEP_WIDTH = 'confidence-check'.length;

/** Shows a run as it goes: a line for each result and, on a terminal, a live line for each issue under way. */
export function progressView(): (progress: Progress) => void {
  const workers = new Map<string, Worker>();
  const concluded = new Set<string>();
  let total = 0;
  let asksModel = false;
  let ticker: NodeJS.Timeout | undefined;
  let shown = '';
  const showWorkers = (): boolean => {
    const lines = [...workers].map(([id, worker]) => liveLine(id, worker));
    shown = lines.join('\n');
    return showLiveLines(lines);
  };
  // An agent may report many times a second, so its lines are drawn by the clock.
  const tick = (): void => {
    if (shown !== [...workers].map(([id, worker]) => liveLine(id, worker)).join('\n')) showWorkers();
  };
  const isSlow = (step: string): boolean =>
    asksModel ? step !== 'gate' : ['implement', 'verify', 'review', 'land'].includes(step);

  return (progress) => {
    switch (progress.type) {
      case 'started': {
        const { host, agent, resumed } = progress;
        total = progress.total;
        asksModel = host !== 'builtin';
        const hosts = agent && agent !== host ? `${host} and ${agent}` : host;
        if (total > 0) note(`${resumed ? 'Resuming' : 'Running'} ${counted(total, 'issue')} with ${hosts}`);
        break;
      }
      case 'preflight':
        note(`Checking that the project's commands pass on ${progress.target}`);
        break;
      case 'queued':
        total = progress.total;
        for (const id of progress.ids) concluded.delete(id);
        note(`Taking up ${progress.ids.join(', ')}`);
        break;
      case 'idle':
        note('Watching for answers and new issues. Ctrl-C or `tiebreak stop` ends the run.');
        break;
      case 'step':
        workers.set(progress.id, { step: progress.step, since: Date.now() });
        if (showWorkers()) ticker ??= setInterval(tick, TICK_MS).unref();
        // In a log, each step that may take minutes gets a line.
        else if (isSlow(progress.step)) note(`  ${progress.id}  ${progress.step}`);
        break;
      case 'activity': {
        const worker = workers.get(progress.id);
        if (worker) worker.activity = progress.activity;
        break;
      }
      case 'paused':
        workers.set(progress.id, { step: 'rate limited', since: Date.now(), activity: `until ${progress.until}` });
        note(`  ${progress.id}  ${progress.reason} Trying again at ${progress.until}.`);
        break;
      case 'result': {
        const { id, result } = progress.outcome;
        workers.delete(id);
        concluded.add(id);
        showWorkers();
        note(`${styled('dim', `[${concluded.size}/${total}]`)} ${id}  ${styledState(result)}`);
        break;
      }
      case 'ended':
        clearInterval(ticker);
        showLiveLines([]);
    }
  };
}

function liveLine(id: string, { step, since, activity = '' }: Worker): string {
  const elapsed = duration((Date.now() - since) / 1000).padStart(7);
  const line = `  ${id}  ${step.padEnd(STEP_WIDTH)} ${elapsed}  ${oneLine(activity)}`.trimEnd();
  return fitWidth(line, (process.stderr.columns || 80) - 1, '');
}
