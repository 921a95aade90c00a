// The only tools that write. Each adds something for a person to settle, and settles nothing.
import * as z from 'zod';
import { LIMITS } from '../../base/limits.js';
import { type Proposed, proposeDecision } from '../../capture/index.js';
import { raiseQuestion } from '../../workflow/index.js';
import { filled, name, names, pathInside, text } from '../arguments.js';
import { defineTool } from '../tool.js';
import { rowOf } from './decisions.js';

const propose = defineTool({
  name: 'propose_decision',
  title: 'Propose a decision',
  description:
    'Records a lasting design choice as a proposal for a person to review. It binds nothing until they confirm it. ' +
    'Search the log first. To hold an issue until a person chooses, use raise_question.',
  writes: true,
  input: z.strictObject({
    decision: filled(text).describe('The choice, in one sentence that stands alone.'),
    rationale: filled(text).describe('Why.'),
    title: name.optional(),
    context: text.optional().describe('The problem that called for a choice.'),
    alternatives_rejected: text.optional(),
    consequences: text.optional(),
    files: names.optional().describe("The paths or globs that it would govern, from the project's root."),
    category: name.optional().describe('architecture by default.'),
    labels: names.optional(),
    issue: name.optional().describe('The id of the issue that it belongs to.'),
    supersedes: names.optional().describe('The ids of entries that confirming it would retire.'),
  }),
  async run({ files = [], alternatives_rejected, ...fields }, { project, client }) {
    const proposed = await proposeDecision(project, {
      ...fields,
      alternativesRejected: alternatives_rejected,
      files: files.filter((file) => file.trim() !== '').map((file) => pathInside(project, file)),
      agent: client,
    });
    return { created: proposed.created, ...rowOf(proposed.entry), note: noteOn(proposed) };
  },
});

const ask = defineTool({
  name: 'raise_question',
  title: 'Put a question to a person',
  description:
    'Writes a question into an issue and sets decision_needed, so that nothing implements the issue until a person ' +
    'answers. Use it for a choice that neither the issue nor the log settles, and then stop work on that issue.',
  writes: true,
  input: z.strictObject({
    issue: filled(name).describe('The id of an issue that is not closed.'),
    question: filled(text),
    context: text.optional().describe('What you found, and why you cannot choose.'),
    options: z
      .array(z.strictObject({ title: filled(name), description: text.optional() }))
      .max(LIMITS.optionsPerQuestion)
      .optional()
      .describe('Two or more ways to go on. Without them the answer is given in words.'),
  }),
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
