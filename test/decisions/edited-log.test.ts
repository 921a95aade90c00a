import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseEditedLog } from '../../src/decisions/edited-log.js';
import { parseLog } from '../../src/decisions/read-log.js';
import { FLAT, fragment } from '../rules/verify/fixture.js';

const file = (path, text) => ({ path, bytes: Buffer.from(text) });
const ITEMS = '- id: A\n  rule: one\n# Note\n- id: B\n  rule: |+\n    two\n\n- id: C\n  labels:\n  - x\n';
const fragments = ['F', 'G'].map((id, at) => file(fragment(id), JSON.stringify({ id, timestamp: `202${at}-01-01` })));
const PIECES = [
  '',
  '\n',
  '- id: N\n',
  '- id: F\n',
  '- ',
  '  ',
  '[',
  '"',
  ': &a ',
  '*a',
  'k: v\n',
  '---\n',
  '<<<<<<< x\n',
  '\r\n',
];

test('parsing only what an edit changed gives what parsing it all does', async () => {
  let quick = 0;
  const layouts = fc.constantFrom(
    ITEMS,
    ITEMS.replace('one', 'één').replaceAll('\n', '\r\n'),
    `entries:\n${ITEMS.replace(/^(?=.)/gm, '  ')}`,
    `# Log\nentries:\n${ITEMS}version: 1\n`,
  );
  const property = fc.asyncProperty(
    layouts,
    fc.nat(110),
    fc.nat(30),
    fc.constantFrom(...PIECES),
    async (text, at, cut, piece) => {
      const files = { flat: file(FLAT, text), fragments };
      const flat = file(FLAT, text.slice(0, at) + piece + text.slice(at + cut));
      const log = await parseEditedLog({ files, log: await parseLog(files) }, flat, 'flat');
      if (!log) return;
      quick++;
      expect(log).toEqual(await parseLog({ flat, fragments }));
    },
  );
  await fc.assert(property, { seed: 3, numRuns: 150 });
  expect(quick).toBeGreaterThan(40);
});

test.each(['{"id": "F", "timestamp": "2030-01-01"}', '{"id": "A"}', '{'])(
  'the same holds for the fragment %s',
  async (text) => {
    const files = { flat: file(FLAT, ITEMS), fragments };
    const edited = file(fragment('F'), text);
    const whole = await parseLog({ ...files, fragments: [edited, fragments[1]] });
    expect(await parseEditedLog({ files, log: await parseLog(files) }, edited, 'fragment')).toEqual(whole);
  },
);
