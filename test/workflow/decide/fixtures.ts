import { readLog } from '../../../src/decisions/read-log.js';
import { answer, decide } from '../../../src/workflow/step-commands.js';
import { sandbox } from '../../support/sandbox.js';

export const ISSUE = '.issues/features/P2-FEAT-007-export.md';
export const SCORECARD = '.ll/scorecards/FEAT-007.json';

export const FORMAT = `Which format should the export use?

### Option A: Spreadsheet workbook

One sheet for each table.

### Option B: Delimited text

Written by \`src/export.js\`.
`;
export const RECOMMENDED = FORMAT.replace('Delimited text', 'Delimited text (recommended)');
export const DELIVERY = `## Delivery

How does the file reach the customer?

- **Option A: Mail attachment.** Sent overnight.
- **Option B: Download link.** Valid for a week.
`;

export function issueText(solution, { fields = 'decision_needed: true', id = 'FEAT-007' } = {}) {
  return `---\nid: ${id}\nstatus: open\n${fields}\n---\n\n# ${id}: Export orders\n\n## Proposed Solution\n\n${solution}\n## Status\n\nOpen\n`;
}

export function rule(id, text) {
  return { [`.ll/decisions.d/${id}.json`]: { id, type: 'rule', rule: text, enforcement: 'required' } };
}

/** A project whose one issue proposes `solution`. */
export function project(solution, files = {}) {
  const box = sandbox({ '.ll/ll-config.json': {}, [ISSUE]: issueText(solution), ...files }, { git: false });
  return Object.assign(box, {
    decide: async (input = {}, env = {}) =>
      decide(await box.open({ env: { ...process.env, ...env } }), { id: 'feat-7', ...input }),
    answer: async (choose, input = {}) => answer(await box.open(), { id: 'FEAT-007', choose, ...input }),
    decisions: async () => (await readLog(await box.open())).entries.filter(({ type }) => type === 'decision'),
    edit: (from, to) => box.write({ [ISSUE]: box.read(ISSUE).replace(from, to) }),
    reflag: () => box.edit('decision_needed: false', 'decision_needed: true'),
    callouts: () => box.read(ISSUE).match(/> \*\*Selected:\*\*.*/g) ?? [],
    /** The files that people see. */
    files: () => Object.entries(box.snapshot()).filter(([path]) => !path.startsWith('.ll/state/')),
  });
}

/** A model's reply that gives each criterion of an option the same score. */
export function scores(byLabel, { abstain = false, against = {} } = {}) {
  const options = Object.entries(byLabel).map(([label, score]) => ({
    label,
    evidence: [`About ${label}`],
    goes_against: against[label] ?? [],
    consistency: score,
    simplicity: score,
    testability: score,
    risk: score,
  }));
  return { options, abstain, reason: 'As scripted.' };
}
