// The commands that change an entry's status, links or outcome.
import {
  confirmEntry,
  DEPRECATE_INPUT,
  deprecateEntry,
  ENTRY_AND_REASON,
  LINK_INPUT,
  linkEntries,
  OUTCOME_INPUT,
  recordOutcome,
} from '../../decisions/index.js';
import type { DismissReport } from '../../workflow/index.js';
import { loadProject } from '../command.js';
import { defineCommand } from '../define-command.js';
import { note } from '../output.js';
import { describeFollowUp } from '../steps/follow-up-text.js';
import { changedKeys, reportChange } from './change-command.js';

export const confirm = defineCommand({
  input: ENTRY_AND_REASON,
  examples: ['tiebreak decisions confirm 3918de12'],
  async run(input, command) {
    const entry = await confirmEntry(await loadProject(command), input);
    reportChange(command, entry, () => `Confirmed ${entry.id}`);
  },
});

export const dismiss = defineCommand({
  input: ENTRY_AND_REASON,
  examples: ["tiebreak decisions dismiss 3918de12 --reason 'We do not run Redis'"],
  async run(input, command) {
    const { dismissEntry } = await import('../../workflow/index.js');
    const entry = await dismissEntry(await loadProject(command), input);
    reportChange(command, entry, () => `Dismissed ${entry.id}`);
    if (entry.answered) note(describeNextStep(entry.answered, entry));
  },
});

export const deprecate = defineCommand({
  input: DEPRECATE_INPUT,
  examples: [
    "tiebreak decisions deprecate 3918de12 --reason 'The importer is gone'",
    'tiebreak decisions deprecate 3918de12 --superseded-by 7c01b5aa',
  ],
  async run(input, command) {
    const entry = await deprecateEntry(await loadProject(command), input);
    const successor = entry.superseded_by ? `, superseded by ${entry.superseded_by.join(', ')}` : '';
    reportChange(command, entry, () => `Deprecated ${entry.id}${successor}`);
  },
});

export const link = defineCommand({
  input: LINK_INPUT,
  examples: [
    'tiebreak decisions link 7c01b5aa refines 3918de12',
    'tiebreak decisions link 7c01b5aa conflicts_with 3918de12 --remove',
  ],
  async run(input, command) {
    const entry = await linkEntries(await loadProject(command), input);
    const verb = input.remove ? 'Unlinked' : 'Linked';
    reportChange(command, entry, () => `${verb}: ${entry.id} ${input.kind} ${entry.target}`);
  },
});

export const outcome = defineCommand({
  input: OUTCOME_INPUT,
  examples: ["tiebreak decisions outcome 3918de12 --result worked --notes 'No lost sessions in a month'"],
  async run(input, command) {
    const entry = await recordOutcome(await loadProject(command), input);
    reportChange(command, entry, () => `Recorded outcome for ${entry.id}: ${input.result}`);
    if (input.result === 'reversed' && entry.status === 'active') {
      note(`It is still active. To retire it: tiebreak decisions deprecate ${entry.id}`);
    }
  },
});

export const undo = defineCommand({
  input: ENTRY_AND_REASON,
  examples: ['tiebreak decisions undo 3918de12'],
  async run(input, command) {
    const { undoEntryChange } = await import('../../workflow/index.js');
    const entry = await undoEntryChange(await loadProject(command), input);
    const { id, undone, issue, question } = entry;
    reportChange(command, entry, () => `Undid the ${undone.action} of ${id} (${undone.at}): ${changedKeys(undone)}`);
    if (undone.action === 'dismiss' && issue && question) {
      const flag = `The flag of ${issue} is left as it is. If it waits, \`tiebreak inbox\` says how to answer it.`;
      note(describeFollowUp(issue, entry) || flag);
    }
  },
});

function describeNextStep(
  { issue, question, flagged }: NonNullable<DismissReport['answered']>,
  report: DismissReport,
): string {
  const asks = report.follow_up ? ' It asks the question again; see `tiebreak inbox`.' : '';
  if (report.follow_up || report.cancelled) return describeFollowUp(issue, report) + asks;
  if (!flagged) return `It answered a question of ${issue}, which is finished. Check what was built on it.`;
  const answer = question === 'flag' ? '--choose "your answer"' : `--question ${question} --choose LABEL`;
  return `It answered a question of ${issue}, which now waits for you:\n  tiebreak decide ${issue} ${answer} --reason "why"`;
}
