import { expect, test } from 'vitest';
import { setFlags } from '../../../src/workflow/set-flags.js';
import { answered, issueText, OPTIONS, stepFixture } from '../../support/step-fixture.js';

const LOW = 'outcome_confidence: 50\nscore_test_coverage: 10\n';
const notes = (line) => `\n## Confidence Check Notes\n\n- ${line}\n`;
const log = (...steps) =>
  `\n## Session Log\n${steps.map((step) => `- \`/ll:${step}\` - 2026-01-01T00:00:00\n`).join('')}`;
const OPEN = notes('An open decision');
const DECIDED = answered(OPTIONS) + OPEN;

test.each([
  ['all four', notes('Open question. It needs wiring. Test-first. No precedent.'), LOW, 'DMIS'],
  ['a denial', notes('There is no open decision left'), LOW, ''],
  ['a good outcome', OPEN, 'outcome_confidence: 65\n', ''],
  ['no outcome', OPEN, '', ''],
  ['the last section only', OPEN + notes('Fine'), LOW, ''],
  ['a file to create', `### Files to Create\n- \`src/tax.js\`\n${notes('`tax.js` does not exist')}`, LOW, 'I'],
  ['a spike that was done', notes('No precedent'), `${LOW}spike_completed: true\n`, ''],
  ['notes before an answer', DECIDED + log('decide-issue', 'confidence-check'), LOW, ''],
  ['notes after an answer', DECIDED + log('confidence-check', 'decide-issue'), LOW, 'D'],
])('%s', async (_name, body, fields, initials) => {
  const box = stepFixture(issueText(body, fields), {});
  const report = await setFlags(await box.open(), { id: 'BUG-001' });
  const set = Object.keys(report.set_flags).filter((flag) => report.set_flags[flag]);
  expect(set.map((flag) => flag[0].toUpperCase()).join('')).toBe(initials);
  expect(set.filter((flag) => !box.text().includes(`${flag}: true\n`))).toEqual([]);
  expect(box.text() === issueText(body, fields)).toBe(initials === '');
});

test('does not set again what a person has cleared', async () => {
  const box = stepFixture(issueText(OPEN, LOW), {});
  await setFlags(await box.open(), { id: 'BUG-001' });
  box.edit((text) => text.replace('decision_needed: true', 'decision_needed: false'));
  const { suppressed } = await setFlags(await box.open(), { id: 'BUG-001' });
  expect(suppressed.decision_needed).toContain('cleared');
  expect(box.text()).toContain('decision_needed: false');
});

test('reads notes from standard input, in a dry run', async () => {
  const box = stepFixture(issueText('Text\n', LOW), {});
  const args = ['set-flags', '1', '--from-notes', '-', '--dry-run', '-j'];
  const { json } = await box.run(args, { program: 'll-issues', input: 'Either/or.' });
  expect(json).toEqual({
    id: 'BUG-001',
    set_flags: {
      decision_needed: true,
      missing_artifacts: false,
      implementation_order_risk: false,
      spike_needed: false,
    },
    matched_phrases: {
      decision_needed: ['either/or'],
      missing_artifacts: [],
      implementation_order_risk: [],
      spike_needed: [],
    },
    suppressed: {},
  });
  expect(box.text()).toBe(issueText('Text\n', LOW));
});
