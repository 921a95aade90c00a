import { loopServices } from '../../../src/loops/actions/services.js';

/** The services of one run in `box`, called as a state would call them. */
export async function serve(box, { env = {}, ...options } = {}) {
  const services = await loopServices(await box.open({ env: { PATH: process.env.PATH, ...env } }), options);
  const call = { loop: 'mine', state: 'work', instance: 'mine-1', signal: new AbortController().signal, onOutput() {} };
  return {
    ...services,
    step: (name, args = {}) => services.runStep(name, args, call),
    slash: (text) => services.slashCommand(text, call),
    send: (text, model) => services.prompt(text, { ...call, model }),
  };
}

export const FLAG = 'decision_needed: true\n';
