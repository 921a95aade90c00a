// `npm start`: takes the example project's backlog to landed commits, on a scratch copy, with a scripted agent.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { copyExample, NEEDS_PERSON, program, runExample } from './example-copy.mjs';

const agent = fileURLToPath(new URL('../examples/scripted-agent.mjs', import.meta.url));
const copy = copyExample({
  workflow: { implement_host: 'command' },
  hosts: { command: { argv: [process.execPath, agent] } },
});
console.log(`Running the backlog of examples/lending-library in a scratch copy, ${copy}

The agent is a SCRIPT, not a model: examples/scripted-agent.mjs. It fixes one issue honestly and cheats on another.
The tests, the checks and the commit are real.
`);
const status = runExample(copy, 'inherit');
if (status !== NEEDS_PERSON) process.exit(status || 1);

const ask = (...args) => JSON.parse(execFileSync(process.execPath, [program, '-C', copy, ...args, '--json']));
const [{ id, options }] = ask('inbox').questions;
const { work } = ask('review');
const [landed, held] = ['landed', 'held'].map((state) => work.find((one) => one.state === state).id);
const quoted = (path) => (/^[\w./:\\-]+$/.test(path) ? path : `"${path}"`);
const tiebreak = `node ${quoted(program)} -C ${quoted(copy)}`;
console.log(`
In a checkout, \`tiebreak\` is \`node dist/tiebreak.js\`. To see the fix with its proof, and the cheat that was stopped:

  ${tiebreak} review ${landed}
  ${tiebreak} review ${held}

To see the question, the log and the map in \`tiebreak ui\`:

  ${tiebreak} ui

To answer ${id} in the scratch copy:

  ${tiebreak} decide ${id} --choose ${options.at(-1).label} --reason "Keeps people reading"`);
