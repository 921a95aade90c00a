// The only tools that write. Each adds something for a person to settle, and settles nothing.
import { pick } from '../../base/input.js';
import { PROPOSE_INPUT, type Proposed, proposeDecision } from '../../capture/index.js';
import { RAISE_INPUT, raiseQuestion } from '../../workflow/index.js';
import { defineTool, pathInside } from '../tool.js';
import { toEntryRow } from './decisions.js';

const propose = defineTool({
  name: 'propose_decision',
  title: 'Propose a decision',
  description:
    'Records a lasting design choice as a proposal for a person to review. It binds nothing until they confirm it. ' +
    'Search the log first. To hold an issue until a person chooses, use raise_question.',
  writes: true,
  input: PROPOSE_INPUT,
  async run({ files = [], ...fields }, { project, client }) {
    const proposed = await proposeDecision(project, {
      ...fields,
      files: files.filter((file) => file.trim() !== '').map((file) => pathInside(project, file)),
      agent: client,
    });
    return { created: proposed.created, ...toEntryRow(proposed.entry), note: noteOn(proposed) };
  },
});

const ask = defineTool({
  name: 'raise_question',
  title: 'Put a question to a person',
  description:
    'Writes a question into an issue and sets decision_needed, so that nothing implements the issue until a person ' +
    'answers. Use it for a choice that neither the issue nor the log settles, and then stop work on that issue.',
  writes: true,
  input: { issue: RAISE_INPUT.id, ...pick(RAISE_INPUT, 'question', 'context', 'options') },
  async run({ issue, ...question }, { project }) {
    const result = await raiseQuestion(project, { id: issue, ...question });
    const next = result.decision_needed
      ? 'Tell the user, and leave the issue until they have answered.'
      : 'It no longer waits: show_issue gives any answer.';
    return { ...result, note: result.raised ? next : `The issue already holds this question. ${next}` };
  },
});

export const PROPOSING_TOOLS = [propose, ask];

function noteOn({ created, entry: { status } }: Proposed): string {
  if (status === 'active') return 'The log already holds this, so nothing was added.';
  if (status === 'dismissed') return 'A person has dismissed this, so it was not proposed again.';
  const waits = 'It binds nothing until a person confirms it in `tiebreak inbox`.';
  return created ? waits : `This was already proposed, and is left as it was. ${waits}`;
}
