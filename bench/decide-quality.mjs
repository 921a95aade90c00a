// Measures `tiebreak decide` on labelled cases. Usage: node bench/decide-quality.mjs FOLDER [--host NAME]
// FOLDER is a project whose labels.json lists { id, options: ["A", "B"], selected: "A" } for each issue.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { PROGRAM } from './scratch.mjs';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { host: { type: 'string', default: 'builtin' } },
});
const [folder] = positionals;
if (!folder) {
  console.error('Usage: node bench/decide-quality.mjs FOLDER [--host NAME]');
  process.exit(2);
}

// A word search of its own, so that the scorer's reading does not choose which cases it is judged on.
const RECOMMENDS =
  /\b(?:recommend(?:ed|ation)?|preferred)\b[^.]{0,60}\b(?:option|approach) [A-Z\d]\b|\b(?:option|approach) [A-Z\d]\b.{0,120}\b(?:recommended|preferred)\b|\brecommendation\W+[A-Z]\b/i;

function tiebreak(...args) {
  const env = { ...process.env, LL_HOST_CLI: values.host };
  const { stdout, stderr } = spawnSync(process.execPath, [PROGRAM, '-C', folder, ...args], { encoding: 'utf8', env });
  if (stdout === '') throw new Error(`tiebreak ${args.join(' ')} failed: ${stderr}`);
  return JSON.parse(stdout);
}

function measure({ id, options, selected }) {
  const result = tiebreak('decide', id, '--auto', '--dry-run', '--json');
  const text = readFileSync(join(folder, tiebreak('issues', 'path', id, '--json').path), 'utf8');
  const { suggested } = result.questions.find((question) => question.id === result.question_id);
  return {
    id,
    found: result.options.map(({ label }) => label).join() === options.join(),
    decided: result.selected !== null,
    agrees: result.selected === selected,
    suggests: suggested !== undefined,
    suggestionAgrees: suggested === selected,
    firstAgrees: options[0] === selected,
    recommends: RECOMMENDS.test(text),
  };
}

function row(name, cases) {
  const share = (key, of = cases) => {
    const count = of.filter((result) => result[key]).length;
    return of.length === 0 ? '-' : `${count} of ${of.length} (${Math.round((100 * count) / of.length)}%)`;
  };
  const decided = cases.filter((result) => result.decided);
  const suggested = cases.filter((result) => result.suggests);
  const cells = [
    name,
    share('found'),
    share('decided'),
    share('agrees', decided),
    share('suggests'),
    share('suggestionAgrees', suggested),
    share('firstAgrees', suggested),
    share('firstAgrees'),
  ];
  return `| ${cells.join(' | ')} |`;
}

const results = JSON.parse(readFileSync(join(folder, 'labels.json'), 'utf8')).map(measure);
const ids = (test) =>
  results
    .filter(test)
    .map(({ id }) => id)
    .join(', ') || 'none';
console.log(`| Cases | Options found | Decided | Agrees, of those | Suggested | Agrees, of those | First option, on those | First option, on all |
|---|---|---|---|---|---|---|---|
${row('All', results)}
${row(
  'With a stated recommendation',
  results.filter(({ recommends }) => recommends),
)}
${row(
  'Without one',
  results.filter(({ recommends }) => !recommends),
)}

Options differ: ${ids(({ found }) => !found)}
Choice differs: ${ids(({ decided, agrees }) => decided && !agrees)}`);
