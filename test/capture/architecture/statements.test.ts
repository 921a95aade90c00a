import fc from 'fast-check';
import { expect, test } from 'vitest';
import { changesIn } from '../../../src/capture/architecture/changes.js';
import { alternativesIn, findingsIn } from '../../../src/capture/architecture/read-document.js';

const said = (text) =>
  findingsIn(text).flatMap(({ statements }) => statements.map((one) => Object.values(one).join(' > ')));

test.each([
  ['The Ledger Service calls Zorblat.', ['Ledger Service > calls > Zorblat']],
  ['The billing worker stores paid invoices in **QuuxDB** 14.', ['billing worker > stores_in > QuuxDB']],
  ['- The `mail-out` service uses [Postal](https://example.com) for delivery.', ['mail-out service > uses > Postal']],
  [
    'Checkout depends on Vex, Node.js and the tax API.',
    ['Vex', 'Node.js', 'tax API'].map((to) => `Checkout > depends_on > ${to}`),
  ],
  ['Checkout calls Vex and keeps carts in Moro.', ['Checkout > calls > Vex', 'Checkout > stores_in > Moro']],
  ['At night, the User Service talks to a Moro cluster.', ['User Service > communicates_with > Moro']],
  [
    'Intake publishes events to Flume, and Audit consumes them.',
    ['Intake > publishes_to > Flume', 'Audit > depends_on > Flume'],
  ],
  ['Überweisung (the old one)\nwill use Ærø.', ['Überweisung > uses > Ærø']],
])('reads %j', (text, expected) => expect(said(text)).toEqual(expected));

test.each([
  'Checkout does not use Moro.',
  'Checkout no longer calls Vex.',
  'Checkout would use Moro.',
  'Consumers call Vex.',
  'If it is slow, Checkout uses Moro.',
  'Checkout uses Moro or Vex.',
  'Checkout uses Moro keys.',
  "Checkout uses Moro's driver.",
  'A copy of Checkout uses Moro.',
  'It uses Moro. Users call Vex. The service uses Moro. Installation uses Helm.',
  'Checkout uses JSON and the Repository Pattern.',
  '```\nCheckout uses Moro.\n```',
  '<!--\n\nCheckout uses Moro.\n\n-->',
  '> Checkout uses Moro.',
  '# Cart\n\n## Alternatives\n\nCheckout uses Moro.',
])('finds nothing in %j', (text) => expect(said(text)).toEqual([]));

test.each([
  ['Use Moro for sessions', [{ op: 'add', name: 'Moro' }]],
  ['**Option B**: Replace Moro with Vex.', [{ op: 'replace', name: 'Moro', target: 'Vex' }]],
  ['Migrate from Moro to Vex', [{ op: 'replace', name: 'Moro', target: 'Vex' }]],
  ['Drop Moro entirely', [{ op: 'remove', name: 'Moro' }]],
  ['Remove Moro from the cart service', [{ op: 'unlink', name: 'cart service', target: 'Moro' }]],
  ['The cart service would call Vex.', [{ op: 'link', name: 'cart service', predicate: 'calls', target: 'Vex' }]],
  ['Do not use Moro', []],
  ['Add a CLI flag', []],
  ['Use `parse_args` for it', []],
])('an option that says %j', (title, expected) => expect(changesIn(title, '')).toEqual(expected));

test('alternatives come from headings, items and what is weighed', () => {
  const text = `# T\n\n## Alternatives considered\n\n- Moro: too slow\n- Do nothing\n\nVex would cost less.\n\n### QuuxDB\n\nFlume would help it.\n`;
  expect(alternativesIn(text)).toEqual(['Moro', 'Vex', 'QuuxDB']);
});

test('every name found stands in the text', () => {
  const word = fc.constantFrom(
    ...'The the Moro Vex service uses calls and , . to in stores not `x` ( ) a We'.split(' '),
  );
  fc.assert(
    fc.property(fc.array(word, { maxLength: 14, size: 'max' }), (words) => {
      for (const { statements } of findingsIn(words.join(' ')))
        for (const { subject, object } of statements)
          for (const part of `${subject} ${object}`.split(' ')) expect(words.join(' ')).toContain(part);
    }),
    { seed: 8, numRuns: 500 },
  );
});
