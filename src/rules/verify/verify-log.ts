import { type Fault, placed } from '../../decisions/index.js';
import type { LogState } from '../log-state.js';
import { type Baseline, compareLogs } from './compare-logs.js';
import { keyFlaws, sealFlaws } from './entry-flaws.js';
import { refFlaws } from './ref-flaws.js';
import { structuralFaults } from './structure.js';

/** Everything wrong with a log, in itself and against each baseline. Commands, hooks and `doctor` all judge by this. */
export async function verifyLog(state: LogState, baselines: readonly Baseline[] = []): Promise<Fault[]> {
  const { log, config } = state;
  const seals = placed(log, sealFlaws(log), config.decisions.append_only ? 'error' : 'warning');
  const losses = baselines.flatMap((baseline) => compareLogs(baseline, state));
  const keys = placed(log, keyFlaws(log), 'warning');
  return [
    ...structuralFaults(state),
    ...keys,
    ...oneForEachEntry([...losses, ...seals]),
    ...placed(log, await refFlaws(state)),
  ];
}

/** One edit can break a seal and differ from several baselines. It is still one fault, at its gravest. */
function oneForEachEntry(faults: readonly Fault[]): Fault[] {
  const kept = new Map<string | undefined, Fault>();
  for (const fault of faults) {
    const subject = fault.entries[0] ?? fault.path;
    const first = kept.get(subject);
    if (!first || (first.level === 'warning' && fault.level === 'error')) kept.set(subject, fault);
  }
  return [...kept.values()];
}
