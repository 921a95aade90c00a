import { loopServices } from '../../../src/loops/actions/services.js';
import { requireLoop } from '../../../src/loops/definition/load-loop.js';
import { runLoop } from '../../../src/loops/run/run-loop.js';

/** Runs a loop in this process, with the real steps. `states` are those that it entered, a sub-loop's too. */
export async function runNamed(box, name, { env = {}, ...request } = {}) {
  const project = await box.open({ env: { ...process.env, ...env } });
  const services = await loopServices(project);
  const loop = requireLoop(project, name, { steps: services.steps });
  const events = [];
  const result = await runLoop(project, loop, request, services, { onEvent: (event) => events.push(event) });
  const of = (kind) => events.filter(({ event }) => event === kind);
  const printed = of('action_output').map(({ line }) => line);
  return { ...result, states: of('state_enter').map(({ state }) => state), printed: printed.join('\n') };
}
