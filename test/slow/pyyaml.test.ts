// Compares with the real PyYAML. PYTHON may name an interpreter that has it; otherwise it goes into a scratch venv.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { beforeAll, expect, it } from 'vitest';
import { rewriteFlat } from '../../src/decisions/flat/edit-flat.js';
import { parseFlat } from '../../src/decisions/flat/parse-flat.js';
import { toEntry } from '../../src/decisions/to-entry.js';
import { readFields, setFields } from '../../src/issues/set-fields.js';
import { awkwardFields, awkwardText, LAYOUTS } from '../support/awkward-data.js';

const CASES = 3000;
const PROGRAM = `
import json, sys, yaml
def load(text):
    try: return yaml.safe_load(text.encode('utf-8'))
    except yaml.YAMLError as error: return {'error': str(error)}
def dump(data):
    text = yaml.safe_dump(data, allow_unicode=True, sort_keys=False)
    return {'text': text, 'read': load(text)}
work = {'load': load, 'dump': dump}[sys.argv[1]]
json.dump([work(case) for case in json.load(sys.stdin.buffer)], sys.stdout, default=lambda value: {'retyped': repr(value)})
`;

let python = process.env.PYTHON;
beforeAll(() => {
  if (python) return;
  const venv = mkdtempSync(join(tmpdir(), 'tiebreak-pyyaml-'));
  execFileSync('python3', ['-m', 'venv', venv]);
  python = join(venv, 'bin/python');
  execFileSync(python, ['-m', 'pip', 'install', '--quiet', 'PyYAML>=6,<7']);
  return () => rmSync(venv, { recursive: true });
});

const pyyaml = (work, cases) =>
  JSON.parse(execFileSync(python, ['-c', PROGRAM, work], { input: JSON.stringify(cases), maxBuffer: 2 ** 28 }));
const parse = (text) => parseFlat({ path: 'log', bytes: Buffer.from(text) });

it('reads back the entries that we change in or add to the flat file', () => {
  const cases = fc.sample(fc.tuple(fc.constantFrom(...LAYOUTS), awkwardFields), CASES).map(([layout, fields]) => {
    const wanted = ['a', 'new'].map((id) => toEntry({ id, timestamp: '2026-01-02T03:04:05Z', ...fields }));
    return { wanted, text: rewriteFlat({ path: 'log', text: layout, stored: parse(layout).stored }, wanted).text };
  });
  const texts = cases.map(({ text }) => text);
  for (const [index, read] of pyyaml('load', texts).entries()) {
    const { wanted, text } = cases[index];
    expect(read.error, text).toBeUndefined();
    const [changed, , added] = Array.isArray(read) ? read : read.entries;
    expect([toEntry(changed), added], text).toEqual(wanted);
  }
});

it('reads back the frontmatter that we set', () => {
  const values = fc.sample(awkwardText, CASES);
  const issues = values.map((value) => setFields('---\ntitle: Old # note\n---\n', { title: value, added: value }));
  const blocks = issues.map((issue) => issue.slice(4, -4));
  for (const [index, read] of pyyaml('load', blocks).entries()) {
    expect(read, issues[index]).toEqual({ title: values[index], added: values[index] });
  }
});

it('writes flat files that we read as it does', () => {
  const logs = fc.sample(fc.tuple(awkwardText, awkwardText, fc.boolean()), CASES).map(([rule, label, isWrapped]) => {
    const entries = [{ id: 'a', rule, labels: [label] }, { id: 'b' }];
    return isWrapped ? { entries } : entries;
  });
  for (const { text, read } of pyyaml('dump', logs)) {
    const meant = (Array.isArray(read) ? read : read.entries).map((entry) => ({ entry: toEntry(entry) }));
    expect(parse(text), JSON.stringify(text)).toMatchObject({ stored: meant, faults: [] });
  }
});

it('writes frontmatter that we read as it does', () => {
  const heads = fc.sample(awkwardText, CASES).map((title) => ({ title, status: 'open' }));
  for (const { text, read } of pyyaml('dump', heads)) {
    expect(readFields(`---\n${text}---\n`), JSON.stringify(text)).toEqual(read);
  }
});
