// Files that are written beside the report, and loaded into the project's own Node processes. A flag on the command would
// not get through `npm test`, `c8` or `make`; NODE_OPTIONS does. They keep to what old versions of Node can run.

/** Preloaded into each process. As a module, it is also the reporter for Jest. */
export const PRELOAD = String.raw`
const fs = require('fs');
const path = require('path');
const EventEmitter = require('events');
const { Readable } = require('stream');
const { appendFileSync } = fs;
const { stringify } = JSON;

function record(runner, file, name, outcome, error) {
  const output = outcome === 'failed' && error ? String(error.stack || error.message || error).slice(0, 4000) : undefined;
  appendFileSync(path.join(__dirname, 'node.jsonl'), stringify({ runner, file, name, outcome, output }) + '\n');
}

// What the tests start is not part of the suite, even if it is a test runner.
function hideFromChildren() {
  const { env } = process;
  // Node 24 hands its options on as arguments too.
  env.TIEBREAK_REPORTING = __dirname;
  const options = (env.NODE_OPTIONS || '').split('--require "' + path.join(__dirname, 'preload.cjs') + '"').join('').trim();
  if (options) env.NODE_OPTIONS = options;
  else delete env.NODE_OPTIONS;
  if (env.PATH) env.PATH = env.PATH.split(':').filter((folder) => folder !== path.join(__dirname, 'bin')).join(':');
}

function listen(prototype, listener) {
  const own = Object.prototype.hasOwnProperty.call(prototype, 'emit') && prototype.emit;
  prototype.emit = function emit(type, first, second) {
    if (typeof type === 'string') listener(this, type, first, second);
    return (own || EventEmitter.prototype.emit).apply(this, arguments);
  };
}

function watchNodeTest() {
  const titles = [];
  let stream;
  listen(Readable.prototype, (emitter, type, data) => {
    if (!type.startsWith('test:') || emitter.constructor.name !== 'TestsStream') return;
    if (!stream) hideFromChildren();
    stream = stream || emitter;
    if (emitter !== stream) return;
    if (type === 'test:start') titles[data.nesting] = data.name;
    if (type !== 'test:pass' && type !== 'test:fail') return;
    const { type: kind, error } = data.details || {};
    if (kind === 'suite' && (!error || error.failureType === 'subtestsFailed')) return;
    const outcome = data.skip || data.todo ? 'skipped' : type === 'test:pass' ? 'passed' : 'failed';
    const name = titles.slice(0, data.nesting).concat(data.name).join(' > ');
    record('node:test', data.file, name, outcome, error && (error.cause || error));
  });
}

function watchMocha() {
  const outcomes = new Map([['pass', 'passed'], ['fail', 'failed'], ['pending', 'skipped']]);
  let runner;
  listen(EventEmitter.prototype, (emitter, type, test, error) => {
    if (!runner && type === 'start' && emitter.suite && typeof emitter.runSuite === 'function') {
      runner = emitter;
      hideFromChildren();
    }
    if (emitter === runner && outcomes.has(type)) record('mocha', test.file, test.fullTitle(), outcomes.get(type), error);
  });
}

function addArguments(...added) {
  const end = process.argv.indexOf('--');
  process.argv.splice(end < 0 ? process.argv.length : end, 0, ...added);
  hideFromChildren();
}

module.exports = class JestReporter {
  onTestResult({ path: file }, { testResults, testExecError, failureMessage }) {
    if (testExecError) record('jest', file, file, 'failed', failureMessage || testExecError);
    for (const { ancestorTitles, title, status, failureMessages } of testResults) {
      const outcome = status === 'passed' || status === 'failed' ? status : 'skipped';
      record('jest', file, ancestorTitles.concat(title).join(' > '), outcome, failureMessages.join('\n'));
    }
  }
};
module.exports.record = record;

if (!process[Symbol.for('tiebreak.preloaded')] && process.env.TIEBREAK_REPORTING !== __dirname) {
  process[Symbol.for('tiebreak.preloaded')] = true;
  const program = process.argv[1] && fs.existsSync(process.argv[1]) ? fs.realpathSync(process.argv[1]) : process.argv[1] || '';
  if (/\/jest(-cli)?\/bin\/jest\.js$/.test(program)) {
    addArguments('--reporters=default', '--reporters=' + __filename);
  } else if (/\/vitest\/vitest\.mjs$/.test(program)) {
    // Before version 3, it waits for changes even with no terminal.
    const once = process.argv.some((word) => /^(--)?run$/.test(word)) ? [] : ['--run'];
    if (process.argv[2] !== 'bench') addArguments(...once, '--reporter=default', '--reporter=' + path.join(__dirname, 'vitest.mjs'));
  } else if (/\/mocha\/(bin|lib\/cli)\/[^/]+$/.test(program)) watchMocha();
  else watchNodeTest();
}
`;

/** Vitest calls `onFinished` up to version 3, and `onTestRunEnd` from then on. */
export const VITEST_REPORTER = `
import { createRequire } from 'node:module';
const { record } = createRequire(import.meta.url)('./preload.cjs');

function visit(task, file, titles) {
  const { state, errors = [] } = task.result || {};
  const outcome = state === 'pass' ? 'passed' : state === 'fail' ? 'failed' : 'skipped';
  if (!task.tasks || errors.length > 0) record('vitest', file, titles.join(' > ') || file, outcome, errors[0]);
  for (const child of task.tasks || []) visit(child, file, [...titles, child.name]);
}

export default class {
  onTestRunEnd(modules) {
    this.onFinished(modules.map((module) => module.task));
  }
  onFinished(files = []) {
    if (this.hasReported) return;
    this.hasReported = true;
    for (const file of files) visit(file, file.filepath, []);
  }
}
`;

/** Stands first on the PATH as `node`, for scripts such as `NODE_OPTIONS=--experimental-vm-modules jest`. */
export const NODE_SHIM = `#!/bin/sh
case "$NODE_OPTIONS" in *"$TIEBREAK_PRELOAD"*) ;; *) export NODE_OPTIONS="$TIEBREAK_PRELOAD $NODE_OPTIONS" ;; esac
exec "$TIEBREAK_NODE" "$@"
`;
