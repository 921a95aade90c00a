import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TiebreakError } from '../../../src/base/errors.js';
import { readAdr } from '../../../src/capture/adr/read-adr.js';
import { rewriteFlat } from '../../../src/decisions/flat/edit-flat.js';
import { parseFlat } from '../../../src/decisions/flat/parse-flat.js';
import { parseItems, toTier } from '../../../src/decisions/flat/parse-items.js';
import { mergeFlat } from '../../../src/decisions/merge/merge-flat.js';
import { toEntry } from '../../../src/decisions/to-entry.js';
import { addToJsonc, parseJsonc } from '../../../src/formats/jsonc.js';
import { splitPassages } from '../../../src/formats/passages.js';
import { addToToml, parseToml } from '../../../src/formats/toml.js';
import { decodeText, encodeText } from '../../../src/formats/utf8.js';
import { withText } from '../../../src/issues/edit-issue.js';
import { findQuestions } from '../../../src/issues/questions/find-questions.js';
import { writeGeneratedBlock } from '../../../src/issues/sections.js';
import { readFields, setDecisionNeeded, setFields } from '../../../src/issues/set-fields.js';
import { loadLoop } from '../../../src/loops/definition/load-loop.js';
import { spliceWarnings } from '../../../src/loops/template/splice-warnings.js';
import { LAYOUTS } from '../../support/awkward-data.js';
import { sandbox } from '../../support/sandbox.js';
import { hostileProject } from '../faults/every-command.js';
import { mutated } from './mutations.js';

const seed = Number(process.env.FC_SEED ?? Date.now() % 1e9);
const seconds = Number(process.env.FUZZ_SECONDS ?? 3);

/** An input may be refused with a worded error. Any other exception, or a failed expectation, is a find. */
function fuzz(inputs, check) {
  let accepted = 0;
  const property = fc.property(inputs, (input) => {
    try {
      check(input);
      accepted++;
    } catch (error) {
      if (!(error instanceof TiebreakError)) throw error;
    }
  });
  fc.assert(property, { seed, numRuns: 1e9, interruptAfterTimeLimit: seconds * 1000, includeErrorInReport: true });
  expect(accepted).toBeGreaterThan(0);
}

const project = hostileProject();
const filesIn = (folder) => Object.keys(project).flatMap((path) => (path.startsWith(folder) ? [project[path]] : []));
const FIELDS = 'id: BUG-1\ntitle: "A: b"\nstatus: open # new\nlabels: [a, b]\nblocked_by:\n  - BUG-2\nsize: 3';
const SHORT = `---\n${FIELDS}\ndecision_needed: false\n---\n# T\n\n## Proposed Solution\n\n1. **Option A**: x\n2. **Option B**: y\n`;
const issues = mutated([SHORT, SHORT.replaceAll('\n', '\r\n'), ...filesIn('.issues')]);
const logs = mutated([...LAYOUTS, project['.ll/decisions.yaml']]);
const FILE = { id: 'BUG-1', type: 'BUG', number: 1, priority: 'P1', path: '.issues/bugs/P1-BUG-1-a.md' };
const readFlat = (text) => parseFlat({ path: 'log', bytes: Buffer.from(text) });
const entriesOf = ({ stored }) => stored.map(({ entry }) => entry);

test('any bytes are refused, or decode to text that encodes to the same bytes', () => {
  const marks = fc.constantFrom([], [0xef, 0xbb, 0xbf], [0xff, 0xfe], [0xfe, 0xff]);
  fuzz(fc.tuple(marks, fc.uint8Array()), ([mark, rest]) => {
    const bytes = Buffer.from([...mark, ...rest]);
    expect(encodeText(decodeText(bytes, 'file'), bytes)).toEqual(bytes);
  });
});

test('setting a field changes no other, and a second time changes nothing', () => {
  fuzz(issues, (text) => {
    const edited = setFields(text, { size: 'a: #b' });
    expect(readFields(edited)).toEqual({ ...readFields(text), size: 'a: #b' });
    expect(setFields(edited, { size: 'a: #b' })).toBe(edited);
  });
});

test('the flag reads back as it was written', () => {
  fuzz(fc.tuple(issues, fc.boolean()), ([text, value]) => {
    expect(withText(FILE, setDecisionNeeded(text, value)).decisionNeeded).toBe(value);
  });
});

test('a generated block is written once, and hides no question', () => {
  fuzz(issues, (text) => {
    const block = { name: 'research', section: 'Research', lines: ['Found.'] };
    const edited = writeGeneratedBlock(text, block);
    expect(writeGeneratedBlock(edited, block)).toBe(edited);
    expect(findQuestions(edited).length).toBe(findQuestions(text).length);
  });
});

test('the log reads the same item by item as in one piece', () => {
  fuzz(logs, (text) => {
    const tier = readFlat(text);
    if (tier.faults.length > 0) return;
    const whole = decodeText(Buffer.from(text), 'log').replace(/\r\n?/g, '\n');
    expect(entriesOf(tier)).toEqual(entriesOf(toTier(parseItems(whole, 'log'), 'log')));
  });
});

test('an edit of the log reads back', () => {
  fuzz(logs, (text) => {
    const tier = readFlat(text);
    const ids = new Set(entriesOf(tier).map(({ id }) => id));
    if (tier.faults.length > 0 || ids.size < tier.stored.length) return;
    const wanted = [...entriesOf(tier).map((entry) => ({ ...entry, rationale: 'a: #b' })), toEntry({ id: 'new' })];
    const flat = { path: 'log', text: decodeText(Buffer.from(text), 'log'), stored: tier.stored };
    expect(entriesOf(readFlat(rewriteFlat(flat, wanted).text))).toEqual(wanted);
  });
});

test('a merge with an unchanged side gives the other side', () => {
  const base = project['.ll/decisions.yaml'];
  fuzz(mutated([base]), (ours) => {
    const merged = entriesOf(readFlat(mergeFlat('log', { base, ours, theirs: base }).text));
    expect(merged).toEqual(expect.arrayContaining(entriesOf(readFlat(ours))));
  });
});

test('a setting added to JSON with comments, or to TOML, reads back', () => {
  const dialect = { comments: true, trailingCommas: true };
  fuzz(mutated(['{\n  // a\n  "b": { "c": [1, "d"], },\n  /* e */ "f": null\n}\n']), (text) => {
    parseJsonc(text, 'file', dialect);
    expect(parseJsonc(addToJsonc(text, 'file', ['g', 'h'], 1), 'file', dialect).g.h).toBe(1);
  });
  fuzz(mutated(['a = "b" # c\n\n[d.e]\nf = [1, 2]\ni = """\nj\n"""\n']), (text) => {
    parseToml(text, 'file');
    expect(parseToml(addToToml(text, 'file', ['g', 'h'], { k: 1 }), 'file').g.h.k).toBe(1);
  });
});

test('documents and shell actions are read without a crash', () => {
  const action = 'for a in "${context.a}" $(b \'${context.b}\'); do cat <<EOF\n${context.c:default=d}\nEOF\ndone';
  fuzz(mutated([action]), spliceWarnings);
  fuzz(mutated(filesIn('docs')), (text) => [readAdr('docs/adr/0001-a.md', text, true), splitPassages(text)]);
});

test('a loop is checked without a crash', async () => {
  const folder = new URL('../../../loops/', import.meta.url);
  const names = readdirSync(folder).filter((name) => name.endsWith('.yaml'));
  const box = sandbox({ '.ll/ll-config.json': {} }, { git: false });
  const opened = await box.open();
  fuzz(mutated([...filesIn('.loops'), ...names.map((name) => readFileSync(new URL(name, folder), 'utf8'))]), (text) => {
    box.write({ '.loops/fuzzed.yaml': text });
    loadLoop(opened, 'fuzzed', { steps: {} });
  });
});
