import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { formatDiagnostic } from '../../src/base/diagnostics.js';
import { parseFlat } from '../../src/decisions/flat/parse-flat.js';

function parse(text) {
  const { stored, faults } = parseFlat({ path: 'log', bytes: Buffer.from(text) });
  const places = stored.map(({ entry, line }) => `${entry.id}:${line}`);
  return { entries: stored.map(({ entry }) => entry), places, faults: faults.map(formatDiagnostic) };
}

describe('layouts', () => {
  it.each([
    ['', []],
    ['# nothing yet\n---\n', []],
    ['[]', []],
    ['version: 1\n', []],
    ['entries: []', []],
    ['---\n- id: a\n# note\n-\n  id: b\n...\n', ['a:2', 'b:4']],
    ['owners:\n- id: no\nentries: # ours\n  - id: a\n\n  - {id: b}\nafter:\n  - id: no\n', ['a:4', 'b:6']],
    ['entries:\n- id: a\n  labels:\n  - x\n- id: b', ['a:2', 'b:5']],
    ['[{id: a},\n {id: b}]', ['a:1', 'b:2']],
    ['- id: a\n  rule: |\n    - id: no\n- id: b\n', ['a:1', 'b:4']],
  ])('reads %j', (text, places) => {
    expect(parse(text)).toMatchObject({ places, faults: [] });
  });

  it('follows aliases and merge keys from one entry to another', () => {
    const { entries, faults } = parse(
      '- &base\n  id: a\n  labels: &id001\n  - x\n- id: b\n  labels: *id001\n- <<: *base\n  id: c\n',
    );
    expect(entries.map(({ id, labels }) => [id, labels])).toEqual([
      ['a', ['x']],
      ['b', ['x']],
      ['c', ['x']],
    ]);
    expect(faults).toEqual([]);
  });

  it.each([
    ['entires:\n- id: a\n', [], 'log:1: the top level has the key `entires` but no `entries`'],
    ['id: a\nrule: b\n', [], 'log:1: the top level has the key `id`'],
    ['entries:\n', [], 'log:1: `entries` is not a list'],
    ['hello', [], 'log:1: the top level is not a list'],
    ['entries:\n- id: a\n- id: b\nentries:\n- id: c\n', ['a:2', 'b:3'], 'log:4: the key entries is given twice'],
    ['- id: a\n  id: b\n- id: c\n', ['c:3'], 'log:2: the key id is given twice'],
    ['- id: a\n- id: b\n  rule: this: that\n- id: c\n', ['a:1', 'c:4'], 'log:3: not valid YAML'],
    ["- id: a\n  rule: 'open\n- id: b\n", ['b:3'], 'log:2: not valid YAML'],
    ['- id: a\n- id: b\n  if_changed: *.py\n', ['a:1'], 'log:3: not valid YAML: *.py reads as an alias'],
    ['- id: a\n-\n', ['a:1'], 'log:2: an entry must be a map of keys, not nothing'],
    ['- id: a\n- just text\n', ['a:1'], 'log:2: an entry must be a map of keys, not a string'],
    ['- id: a\n<<<<<<< HEAD\n- id: b\n=======\n>>>>>>> other\n', [], 'log:2: it holds git conflict markers'],
    ['- id: a\n  self: &s [*s]\n', [], 'log:1: the entry nests deeper'],
  ])('names the fault in %j', (text, places, fault) => {
    expect(parse(text)).toMatchObject({ places, faults: [expect.stringContaining(fault)] });
  });
});

describe('scalars', () => {
  it('are text wherever the schema wants text', () => {
    const [entry] = parse(`- id: 089
  timestamp: 2025-01-02T03:04:05Z
  labels: [1e3, 0o17, no, 1.10]
  rationale:
  rule: 1234e56
  issue: null
  selected: 1
  question: {id: 1, hash: 123456789012}
  outcome: {result: worked, measured_at: 2025-01-03, notes: ~}
`).entries;
    expect(entry).toEqual({
      ...{ id: '089', type: 'rule', timestamp: '2025-01-02T03:04:05Z', category: '', rationale: '', rule: '1234e56' },
      ...{ labels: ['1e3', '0o17', 'no', '1.10'], enforcement: 'advisory', selected: '1' },
      question: { id: '1', hash: '123456789012' },
      outcome: { result: 'worked', measured_at: '2025-01-03' },
    });
  });

  it('keep their types elsewhere', () => {
    const [entry] = parse(`- id: a
  schema_version: 1
  confidence: 1e-1
  options: [{label: 1, title: 2, total: 9}]
  extra: [3, 0.5, yes, false, null, '3', 1e3, 089, 2025-01-02, y, 12345678901234567890]
`).entries;
    expect(entry).toMatchObject({
      schema_version: 1,
      confidence: 0.1,
      options: [{ label: '1', title: '2', total: 9 }],
    });
    expect(entry.extra).toEqual([
      3,
      0.5,
      true,
      false,
      null,
      '3',
      '1e3',
      '089',
      '2025-01-02',
      'y',
      '12345678901234567890',
    ]);
  });

  it('come back as they were written, for any text', () => {
    const text = fc.string({ unit: fc.constantFrom(...'ab é→ 01:#-\'"\n*&[.e'), maxLength: 40 });
    const entries = fc.array(fc.record({ rule: text, labels: fc.array(text, { maxLength: 2 }) }), { maxLength: 3 });
    fc.assert(
      fc.property(entries, fc.boolean(), (drafts, wrapped) => {
        const list = drafts.map((draft, index) => ({ id: `e${index}`, ...draft }));
        const options = { indentSeq: wrapped, singleQuote: true, blockQuote: false, lineWidth: 30 };
        expect(parse(stringify(wrapped ? { entries: list } : list, options))).toMatchObject({
          entries: list,
          faults: [],
        });
      }),
    );
  });
});
