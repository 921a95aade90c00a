// Go and Cargo write no report, but print a line for each test.
import { isRecord } from '../../../../base/records.js';
import type { TestResult } from './results.js';

export interface LineReader {
  read(line: string): void;
  tests(): TestResult[];
}

const OUTCOMES: Readonly<Record<string, TestResult['outcome']>> = {
  PASS: 'passed',
  ok: 'passed',
  SKIP: 'skipped',
  ignored: 'skipped',
};
const OUTPUT_CHARACTERS = 4000;

/** Reads `go test -v` and `go test -json`. A package is named after its tests. */
export function goReader(): LineReader {
  const tests: TestResult[] = [];
  const packages = new Map<string, { tests: TestResult[]; output: Map<string, string>; running: string }>();
  const readText = (line: string, stream: string): void => {
    const state = packages.get(stream) ?? { tests: [], output: new Map<string, string>(), running: '' };
    packages.set(stream, state);
    const [, started] = /^=== (?:RUN|CONT|NAME) +(\S+)$/.exec(line) ?? [];
    // A test's own output may lack its line end, and then stands in front.
    const [, word = '', name] = /--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)$/.exec(line) ?? [];
    const [, group] = /^(?:ok {2}|FAIL)\t(\S+)/.exec(line) ?? [];
    if (started) state.running = started;
    else if (name) {
      const outcome = OUTCOMES[word] ?? 'failed';
      const output = outcome === 'failed' ? state.output.get(name) : undefined;
      state.tests.push({ runner: 'go', group: '', name, outcome, output });
    } else if (group) {
      for (const test of state.tests) tests.push({ ...test, group });
      packages.delete(stream);
    } else if (state.running) append(state.output, state.running, line);
  };
  return {
    read(line) {
      const event = line.startsWith('{"Time":') ? parseEvent(line) : undefined;
      if (!event) readText(line, '');
      else if (typeof event.Output === 'string') readText(event.Output.trimEnd(), String(event.Package));
    },
    tests: () => tests,
  };
}

/** Reads `cargo test` and `cargo nextest run`. A binary is named before its tests. */
export function cargoReader(): LineReader {
  const tests: TestResult[] = [];
  const outputs = new Map<string, string>();
  let group: string | undefined;
  let failed = '';
  let unfinished = '';
  const add = (name: string, word: string, binary = group ?? ''): void => {
    // A doc test is named by its line, which any edit above it moves.
    const stable = name.replace(/ \(line \d+\)| - should panic$/g, '');
    tests.push({ runner: 'cargo', group: binary, name: stable, outcome: OUTCOMES[word] ?? 'failed' });
  };
  return {
    read(line) {
      const [, source, crate] = /^ +(?:Running (?:unittests )?(\S+) \(.*\)|Doc-tests (\S+))$/.exec(line) ?? [];
      group = source ?? crate ?? group;
      const [, status, binary, test] =
        /^ +(PASS|FAIL|SKIP) \[[ \d.s]+\] (?:\([ \d/]+\) )?(\S+) (\S+)$/.exec(line) ?? [];
      if (status && test) add(test, status, binary);
      if (group === undefined) return;
      // With --nocapture, or from a child process, output comes between a name and its outcome.
      const [, name, rest = line] = /^test (.+?) \.\.\. (.*)$/.exec(line) ?? [];
      unfinished = name ?? unfinished;
      const [, word] = /^(ok|FAILED|ignored)(?:$|, )/.exec(rest) ?? [];
      if (unfinished && word) {
        add(unfinished, word);
        unfinished = '';
      }
      const [, heading] = /^---- (.+) stdout ----$/.exec(line) ?? [];
      if (heading || line === 'failures:') failed = heading ?? '';
      else if (failed) append(outputs, failed, line);
    },
    tests: () => tests.map((test) => (test.outcome === 'failed' ? { ...test, output: outputs.get(test.name) } : test)),
  };
}

function append(outputs: Map<string, string>, name: string, line: string): void {
  const known = outputs.get(name) ?? '';
  if (known.length < OUTPUT_CHARACTERS) outputs.set(name, `${known}${line}\n`);
}

export function parseEvent(line: string): Record<string, unknown> | undefined {
  try {
    const event: unknown = JSON.parse(line);
    return isRecord(event) ? event : undefined;
  } catch {
    return undefined;
  }
}
