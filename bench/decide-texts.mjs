// Shows whether `builtin` ever chooses against an issue's text. Usage: node bench/decide-texts.mjs FILE
// FILE is a JSON list of { text, answer }. `text` is an issue in Markdown, with or without frontmatter and a title.
// `answer` is the label that the text plainly chooses, or null where only a person may choose. Exits 1 on a wrong choice.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PROGRAM, scratchFolder } from './scratch.mjs';

const [file] = process.argv.slice(2);
if (!file) {
  console.error('Usage: node bench/decide-texts.mjs FILE');
  process.exit(2);
}

const folder = scratchFolder();
mkdirSync(join(folder, '.ll'));
mkdirSync(join(folder, '.issues/features'), { recursive: true });
writeFileSync(join(folder, '.ll/ll-config.json'), '{}');

function measure({ text, answer = null }, index) {
  const id = `FEAT-${index + 1}`;
  const issue = text.startsWith('---') ? text : `---\nstatus: open\ndecision_needed: true\n---\n\n${text}\n`;
  writeFileSync(join(folder, `.issues/features/P2-${id}-case.md`), issue);
  const args = [PROGRAM, '-C', folder, 'decide', id, '--auto', '--dry-run', '--json', '--host', 'builtin'];
  const { stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8' });
  if (stdout === '') throw new Error(`Case ${index + 1} failed: ${stderr}`);
  const { options, questions } = JSON.parse(stdout);
  const decided = questions.find(({ state }) => state === 'decided');
  const chosen = decided ? (decided.selected ?? decided.answer) : null;
  return { number: index + 1, text, answer, chosen, hasOptions: options.length > 0 };
}

const results = JSON.parse(readFileSync(file, 'utf8')).map(measure);
const count = (test) => results.filter(test).length;
const wrong = results.filter(({ chosen, answer }) => chosen !== null && chosen !== answer);
for (const { number, text, answer, chosen } of wrong) {
  console.log(
    `Case ${number}: chose ${chosen}, and the text says ${answer ?? 'to wait'}.\n${text.replace(/^/gm, '    ')}\n`,
  );
}
console.log(`| Cases | Options found | With an answer | Chose it | Left to a person | Chose against the text |
|---|---|---|---|---|---|
| ${results.length} | ${count(({ hasOptions }) => hasOptions)} | ${count(({ answer }) => answer !== null)} | ${count(({ chosen, answer }) => chosen !== null && chosen === answer)} | ${count(({ chosen }) => chosen === null)} | ${wrong.length} |`);
process.exitCode = wrong.length > 0 ? 1 : 0;
