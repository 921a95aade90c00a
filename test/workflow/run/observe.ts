import { systemClock } from '../../../src/base/clock.js';
import { idOf, until } from '../../slow/e2e/overnight/night.js';

export const after = (number) => ({ fields: `blocked_by: [${idOf(number)}]\n` });

/** Notes `+1` when FEAT-001 takes its first step, and `-1` at its result. */
export function timeline() {
  const events = new Set();
  const onProgress = ({ type, id, outcome }) => {
    if (type === 'step') events.add(`+${Number(id.slice(-3))}`);
    if (type === 'result') events.add(`-${Number(outcome.id.slice(-3))}`);
  };
  return { onProgress, text: () => [...events].join(' ') };
}

const hurried = { ...systemClock, sleep: (time, signal) => systemClock.sleep(Math.min(time, 60), signal) };

/** Starts a watching run that looks often. */
export function watch(box) {
  const stop = new AbortController();
  const results = [];
  let idle = false;
  const onProgress = ({ type, outcome }) => {
    idle = type === 'idle';
    if (outcome) results.push(`${outcome.id} ${outcome.result}`);
  };
  const done = box.work({ watch: true, signal: stop.signal, onProgress }, { clock: hurried });
  return {
    results,
    idleAfter: (result) => Promise.race([done, until(() => idle && results.includes(result))]),
    end() {
      stop.abort(new Error('morning'));
      return done;
    },
  };
}
