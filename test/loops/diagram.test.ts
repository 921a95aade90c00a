import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loopDiagram, machineDiagram } from '../../src/loops/diagram.js';
import { issueMachine } from '../../src/workflow/machine.js';

const loopOf = (states, more = {}) => ({
  initial: Object.keys(states)[0],
  states: Object.fromEntries(Object.entries(states).map(([name, state]) => [name, { on: {}, ...state }])),
  ...more,
});

test('a loop is drawn with the routes that a run can take', () => {
  const states = {
    check: { step: 'verify', on: { yes: 'end', no: 'fix', error: 'fix' } },
    fix: { loop: 'mend', next: 'sort', on: { yes: 'end' }, on_retry_exhausted: 'failed' },
    sort: { route: { again: '$current', _: 'check' }, on: { no: 'failed' } },
    end: { terminal: true },
    failed: { terminal: true, failure: true },
  };
  expect(loopDiagram(loopOf(states, { on_max_steps: 'failed' }))).toBe(`stateDiagram-v2
  state "check (step verify)" as s0
  state "fix (loop mend)" as s1
  state "sort" as s2
  state "end" as s3
  state "failed (failure)" as s4
  state "any state" as s5
  [*] --> s0
  s0 --> s3: yes
  s0 --> s1: no, error
  s1 --> s2
  s1 --> s4: retries used up
  s2 --> s2: again
  s2 --> s0: otherwise
  s5 --> s4: max_steps used up
  s3 --> [*]
  s4 --> [*]
`);
});

test('any name stays text', () => {
  const piece = fc.constantFrom(...'a é _ " : ; # %% <b> --> { [*] ` * \n'.split(' '), ' ', 'direction LR');
  const names = fc.array(piece, { minLength: 1 }).map((pieces) => pieces.join(''));
  const decoded = (text) => text.replace(/#(\d+);/g, (_, code) => String.fromCodePoint(Number(code)));
  const staysText = (name) => {
    const diagram = loopDiagram(loopOf({ [name]: { on: { [name]: name } } }));
    const shape = /^stateDiagram-v2\n {2}state "(.+)" as s0\n.*\n {2}s0 --> s0: \1\n$/;
    const text = shape.exec(diagram)?.[1];
    expect(decoded(text)).toBe(name);
    expect(text.replace(/#\d+;/g, '')).not.toMatch(/[":;#%<>{[`*]|direction LR/);
  };
  fc.assert(
    fc.property(
      names.filter((name) => name !== '_'),
      staysText,
    ),
    { seed: 5, numRuns: 100 },
  );
});

test('the issue machine is drawn with its events and guards', () => {
  const diagram = machineDiagram(issueMachine);
  const id = (name) => new RegExp(`state "${name}" as (s\\d+)`).exec(diagram)[1];
  expect(diagram).toContain(`[*] --> ${id('admit')}\n`);
  expect(diagram).toContain(`${id('gate')} --> ${id('implement')}: GATE_READ (goesOn)\n`);
  expect(diagram).toContain(`${id('gate')} --> ${id('not_ready')}: GATE_READ (else)\n`);
  expect(diagram).toContain(`${id('any state')} --> ${id('failed')}: FAILED, TIMED_OUT\n`);
  expect(diagram).toContain(`${id('done')} --> [*]\n`);
});
