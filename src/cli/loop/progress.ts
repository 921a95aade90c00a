import { counted, truncated } from '../../base/wording.js';
import { oneLine } from '../../formats/text.js';
import type { LoopEvent } from '../../loops/index.js';
import { styled } from '../output.js';
import { duration } from './run-text.js';

const SHOWN_LINES = 20;
const LINE_WIDTH = 200;

/** Tells a run as it goes: each state, the start of what it prints, its verdict, and where that leads. */
export function progressView(write: (text: string) => void, verbose = false): (event: LoopEvent) => void {
  let printed = 0;
  let outcome: string[] = [];
  return (event) => {
    const say = (text: string): void => write(`${'    '.repeat(event.depth)}${text}`);
    switch (event.event) {
      case 'loop_resume':
        return say(`Resuming ${oneLine(event.instance)}.`);
      case 'state_enter':
        printed = 0;
        outcome = [];
        return say(`${styled('dim', `[${event.iteration}]`)} ${styled('cyan', oneLine(event.state))}`);
      case 'action_start':
        if (verbose) for (const line of event.action.trim().split('\n')) say(styled('dim', `  > ${line}`));
        return;
      case 'action_output':
        printed += 1;
        if (verbose) say(`  | ${event.line}`);
        else if (printed <= SHOWN_LINES) say(`  | ${clipped(event.line)}`);
        return;
      case 'action_complete':
        if (!verbose && printed > SHOWN_LINES) {
          say(styled('dim', `  … ${counted(printed - SHOWN_LINES, 'more line')}; --verbose shows all`));
        }
        printed = 0;
        outcome = [...(event.exit_code === 0 ? [] : [`exit ${event.exit_code}`]), duration(event.duration_ms)];
        return;
      case 'evaluate':
        outcome.unshift(oneLine(event.verdict));
        return;
      case 'route':
        say(`  → ${oneLine(event.to)}${outcome.length > 0 ? styled('dim', ` (${outcome.join(', ')})`) : ''}`);
        outcome = [];
        return;
      case 'wait':
        return say(styled('yellow', `  Waiting until ${event.until}: ${oneLine(event.reason)}`));
    }
  };
}

/** Keeps the spaces, since output is often laid out in columns. */
function clipped(line: string): string {
  return truncated(line, LINE_WIDTH);
}
