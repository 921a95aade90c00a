import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const OPEN_EVERY = 60;
const PARAGRAPH = 'The importer reads each row, checks it against the catalogue and reports what it could not place.\n';

/** Writes a project with a real backlog's proportions: issues of 12 kB, few of them open, and a log in both tiers. */
export function generateProject(root, { issues, entries, fragments: loose = Math.min(250, Math.ceil(entries / 3)) }) {
  const write = writerIn(root);
  write('.ll/ll-config.json', '{}\n');
  for (let number = 1; number <= issues; number++)
    write(`.issues/features/P2-${issueId(number)}-import.md`, issue(number));
  const all = Array.from({ length: entries }, (_, index) => entry(index + 1));
  const fragments = all.splice(entries - loose);
  write('.ll/decisions.yaml', all.map(asYaml).join(''));
  for (const fragment of fragments) write(`.ll/decisions.d/${fragment.id}.json`, JSON.stringify(fragment, null, 2));
}

/** Writes a project of independent open issues, with a test command and a checked rule. `agent` is a line of `sh`. */
export function generateReadyProject(root, { issues, agent }) {
  const write = writerIn(root);
  const config = {
    project: { test_cmd: 'test -f src/index.js' },
    commands: { confidence_gate: { enabled: false } },
    workflow: { implement_host: 'command', proof: 'commands' },
    hosts: { command: { argv: ['sh', '-c', agent] } },
  };
  const rule = { ...entry(3), enforcement: 'required', check: { paths: ['src/**'], forbid: 'autocommit' } };
  write('.ll/ll-config.json', JSON.stringify(config));
  write(`.ll/decisions.d/${rule.id}.json`, JSON.stringify(rule));
  write('src/index.js', 'export {};\n');
  for (let number = 1; number <= issues; number++) {
    const text = `---\nstatus: open\n---\n\n# ${issueId(number)}: Import feed ${number}\n\n## Summary\n\n${PARAGRAPH}`;
    write(`.issues/features/P2-${issueId(number)}-import.md`, text);
  }
}

/** Writes as many tasks for Backlog.md, with the same text and the same share of them open. */
export function generateTasks(root, tasks) {
  const write = writerIn(root);
  const statuses = 'default_status: "To Do"\nstatuses: ["To Do", "In Progress", "Done"]';
  write(
    'backlog/config.yml',
    `project_name: "Bench"\n${statuses}\nremote_operations: false\ncheck_active_branches: false\n`,
  );
  for (let number = 1; number <= tasks; number++) {
    const status = number % OPEN_EVERY === 0 ? 'To Do' : 'Done';
    const fields = `id: TASK-${number}\ntitle: Import feed ${number}\nstatus: ${status}\ncreated_date: '2026-01-02'\nlabels: [import]`;
    const text = `---\n${fields}\n---\n\n## Description\n\n${PARAGRAPH.repeat(120)}`;
    write(`backlog/tasks/task-${number} - Import-feed.md`, text);
  }
}

function writerIn(root) {
  return (path, text) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  };
}

function issueId(number) {
  return `FEAT-${String(number).padStart(3, '0')}`;
}

function issue(number) {
  const options =
    '### Option A: Stream the rows (recommended)\n\nOne pass.\n\n### Option B: Load the file\n\nTwo passes.\n';
  return `---
id: ${issueId(number)}
title: "Import feed ${number}: rows and totals"
status: ${number % OPEN_EVERY === 0 ? 'open' : 'done'}
decision_needed: ${number % (OPEN_EVERY * 4) === 0}
discovered_date: 2026-01-02
labels:
- import
relates_to: [${issueId(Math.ceil(number / 2))}]
---

# ${issueId(number)}: Import feed ${number}

## Summary

${PARAGRAPH.repeat(120)}
## Proposed Solution

Change \`src/feeds/feed-${number}.js\`.

${number % (OPEN_EVERY * 4) === 0 ? options : ''}`;
}

function entry(number) {
  return {
    id: `ARCH-${number}`,
    type: number % 3 === 0 ? 'rule' : 'decision',
    timestamp: '2026-01-02T03:04:05Z',
    category: 'architecture',
    rule: `Feed ${number} is imported in one transaction`,
    rationale: PARAGRAPH.trim().repeat(3),
  };
}

function asYaml(fields) {
  return `- ${Object.entries(fields)
    .map(([key, value]) => `${key}: '${value}'`)
    .join('\n  ')}\n`;
}
