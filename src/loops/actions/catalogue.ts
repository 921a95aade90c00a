// What `step:` can name. Validation reads this file, so it loads none of the operations.
import { RUNTIME_STEPS, type StepCatalogue } from '../steps.js';

const YES = ['yes'] as const;
const YES_NO = ['yes', 'no'] as const;

const id = { type: 'string', summary: 'The issue', required: true } as const;
const force = { type: 'boolean', summary: 'Does it even where it has been done', default: false } as const;
const dry_run = { type: 'boolean', summary: 'Writes nothing', default: false } as const;
const name = { type: 'string', summary: "The checkpoint's name; by default the loop's" } as const;

export const OPERATION_STEPS = {
  'next-issue': {
    summary: 'Gives the id of the next issue, and in `taken` that id after those of `skip`',
    arguments: {
      only: { type: 'list', summary: 'Takes these issues, each after its prerequisites; by default, any open one' },
      skip: { type: 'list', summary: 'Leaves these out' },
    },
    verdicts: YES_NO,
  },
  refine: {
    summary: 'Researches the code and fills in the issue',
    arguments: { id, force, dry_run, gaps: { type: 'string', summary: 'What the issue lacks, one point a line' } },
    verdicts: YES,
  },
  wire: {
    summary: 'Adds callers, tests and couplings to the plan; no when it misses a hard coupling',
    arguments: { id, force, dry_run },
    verdicts: YES_NO,
  },
  'confidence-check': {
    summary: 'Scores the issue; yes when it reaches the thresholds and waits for no other',
    arguments: { id, force, dry_run },
    verdicts: YES_NO,
  },
  decide: {
    summary: 'Answers the open questions that the host may; no while a person is needed',
    arguments: {
      id,
      dry_run,
      question: { type: 'string', summary: 'Only this question, such as q2' },
      decider: {
        type: 'string',
        summary: 'With human it only scores; it cannot lift workflow.decider',
        values: ['auto', 'human'],
      },
    },
    verdicts: YES_NO,
  },
  gate: {
    summary: 'Reads from disk whether the issue may be implemented',
    arguments: { id },
    verdicts: ['ready', 'decision_needed', 'not_ready', 'blocked'],
  },
  implement: {
    summary: 'Takes the issue through the gate to landed work, as `tiebreak run ID` does',
    arguments: { id },
    verdicts: ['done', 'ready', 'waiting', 'not_ready', 'blocked', 'failed'],
  },
  'sum-up': {
    summary: 'Says where each issue stands; no when one needs a person',
    arguments: { ids: { type: 'list', summary: 'The issues' } },
    verdicts: YES_NO,
  },
  'check-flag': {
    summary: 'Yes when a frontmatter flag is set',
    arguments: { id, flag: { type: 'string', summary: 'The key', default: 'decision_needed' } },
    verdicts: YES_NO,
  },
  'check-readiness': {
    summary: 'Yes when the stored scores reach the thresholds',
    arguments: { id },
    verdicts: YES_NO,
  },
  'check-decidable': {
    summary: 'Yes when the issue has options to choose from',
    arguments: { id },
    verdicts: YES_NO,
  },
  'set-status': {
    summary: "Sets the issue's status; it cannot close one whose decision is open",
    arguments: {
      id,
      status: {
        type: 'string',
        summary: 'The new status',
        required: true,
        values: ['open', 'in_progress', 'blocked', 'deferred', 'done', 'cancelled'],
      },
      reason: { type: 'string', summary: 'A reason code, such as low_readiness' },
    },
    verdicts: YES,
  },
  checks: {
    summary: "Runs the project's commands; no at the first that fails",
    arguments: {
      only: { type: 'list', summary: 'Of format, build, type, lint and test; by default those set of the last three' },
    },
    verdicts: YES_NO,
  },
  verify: {
    summary: 'Yes when the log is sound',
    arguments: { against: { type: 'string', summary: 'A revision whose entries must all be there still' } },
    verdicts: YES_NO,
  },
  audit: {
    summary: 'Yes when no rule or coupling blocks the uncommitted changes',
    arguments: {
      staged: { type: 'boolean', summary: 'Judges what is staged instead', default: false },
      base: { type: 'string', summary: 'Judges the commits since this revision instead' },
      issue: { type: 'string', summary: "Judges this issue's plan instead" },
    },
    verdicts: YES_NO,
  },
  compact: {
    summary: "Folds the log's fragments into the flat file; yes when that changed something",
    arguments: { dry_run },
    verdicts: YES_NO,
  },
  'suggest-rules': {
    summary: 'Lists repeated choices that no rule covers; yes when there is one',
    arguments: {},
    verdicts: YES_NO,
  },
  sync: {
    summary: 'Lists the required rules for agents; yes when a list was out of date',
    arguments: { dry_run },
    verdicts: YES_NO,
  },
  generate: {
    summary: 'Adds a decision for each finished issue that lacks one; yes when it added any',
    arguments: { dry_run },
    verdicts: YES_NO,
  },
  extract: {
    summary: 'Adds the rules that finished issues state; yes when it added any, partial when an issue failed',
    arguments: {
      since: { type: 'string', summary: 'Only issues finished on or after this date' },
      issue: { type: 'string', summary: 'Only this issue' },
      min_confidence: { type: 'number', summary: 'Drops rules below this confidence' },
      dry_run,
    },
    verdicts: ['yes', 'no', 'partial'],
  },
  'read-checkpoint': {
    summary: 'Gives the text of `.loops/NAME-checkpoint.txt`; no when there is none',
    arguments: { name },
    verdicts: YES_NO,
  },
  'write-checkpoint': {
    summary: 'Replaces that file',
    arguments: { name, value: { type: 'string', summary: "Its text; by default today's date in UTC" } },
    verdicts: YES,
  },
} as const satisfies StepCatalogue;

export const STEP_CATALOGUE: StepCatalogue = { ...OPERATION_STEPS, ...RUNTIME_STEPS };
