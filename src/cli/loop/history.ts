import { type Command, InvalidArgumentError } from 'commander';
import { counted } from '../../base/wording.js';
import { oneLine } from '../../formats/text.js';
import type { LoopEvent, LoopRunState } from '../../loops/index.js';
import { type EventFilter, listRunsOfLoop, readLoopEvents, requireRun } from '../../loops/index.js';
import { loadProject, report, wholeNumber } from '../command.js';
import { styled } from '../output.js';
import { formatTable, shorten } from '../table.js';
import { addLoopExamples, loopArgument, statusWord } from './program.js';
import { duration, styledStatus } from './run-text.js';

const DETAIL_WIDTH = 100;
const UNIT_SECONDS: Readonly<Record<string, number>> = { s: 1, m: 60, h: 3600, d: 86_400 };

interface Flags extends EventFilter {
  readonly verbose?: boolean;
  readonly full?: boolean;
}

export function define(command: Command): void {
  command
    .argument('<loop>', 'a name or a path', loopArgument)
    .argument('[run]', "a run's id, its number, or `latest`, to list its events")
    .option('-n, --tail <count>', 'only the latest so many; 0 is all', wholeNumber(0), 50)
    .option('-e, --event <name>', 'only these events, such as route')
    .option('-s, --state <name>', 'only the events of this state')
    .option('-S, --since <time>', 'only since this date, or this long ago, such as 30m, 2h or 7d', instant)
    .option('-v, --verbose', 'also show what actions printed')
    .option('--full', 'as --verbose, and shorten nothing')
    .action(async (loop: string, id: string | undefined, flags: Flags) => {
      const project = await loadProject(command);
      const run = id ?? ((flags.event ?? flags.state) === undefined ? undefined : 'latest');
      if (run !== undefined) {
        const events = readLoopEvents(requireRun(project, loop, run), {
          ...flags,
          withOutput: flags.verbose || flags.full,
        });
        return report(command, events, () => formatEvents(events, flags) || 'No event matches.');
      }
      const runs = listRunsOfLoop(project, loop)
        .filter(({ updated_at }) => Date.parse(updated_at) >= (flags.since ?? 0))
        .slice(0, flags.tail || undefined);
      const listed = runs.map((each) => ({
        run_id: each.instance,
        run: each.run,
        status: statusWord(command, each.status),
        started_at: each.started_at,
        iterations: each.iteration,
        duration_ms: each.accumulated_ms,
        final_state: each.current_state,
        terminated_by: each.terminated_by,
      }));
      report(command, listed, () => formatTable(runs.map(runRow)) || `No run of ${loop} is on record.`);
    });
  addLoopExamples(command, 'history autodev', 'history autodev latest --event route');
}

function instant(value: string): number {
  const [, count, unit = ''] = /^(\d+)([smhd])$/.exec(value) ?? [];
  const seconds = UNIT_SECONDS[unit];
  if (seconds) return Date.now() - Number(count) * seconds * 1000;
  if (/^\d{4}-\d\d-\d\d/.test(value) && !Number.isNaN(Date.parse(value))) return Date.parse(value);
  throw new InvalidArgumentError('Give a date such as 2026-01-31, or an age such as 30m, 2h or 7d.');
}

function runRow(run: LoopRunState): string[] {
  const spent = [counted(run.iteration, 'step'), duration(run.accumulated_ms)];
  return [String(run.run), oneLine(run.instance), styledStatus(run.status), oneLine(run.current_state), ...spent];
}

function formatEvents(events: readonly LoopEvent[], { full }: Flags): string {
  return formatTable(
    events.map((event) => {
      const detail = oneLine(describeEvent(event));
      const indent = '  '.repeat(event.depth);
      return [styled('dim', event.ts), event.event, indent + (full ? detail : shorten(detail, DETAIL_WIDTH))];
    }),
  );
}

function describeEvent(event: LoopEvent): string {
  switch (event.event) {
    case 'state_enter':
      return `${event.state} (step ${event.iteration})`;
    case 'action_start':
      return event.action;
    case 'action_output':
      return event.line;
    case 'action_complete':
      return `exit ${event.exit_code}, ${duration(event.duration_ms)}`;
    case 'evaluate':
      return `${event.verdict} (${event.type})`;
    case 'route':
      return `${event.from} → ${event.to}`;
    case 'wait':
      return `until ${event.until}: ${event.reason}`;
    case 'loop_complete':
      return `${event.final_state} (${event.terminated_by})`;
    default:
      return event.instance;
  }
}
