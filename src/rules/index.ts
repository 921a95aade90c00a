// Verifies the log, and audits a change by its rules.
export { acceptEdit } from './accept-edit.js';
export { auditChanges } from './audit/audit-changes.js';
export { AUDIT_INPUT, audit, type AuditReport } from './audit/audit.js';
export { activeExceptions, commandsOf, notAmong, bindingEntries } from './audit/binding.js';
export { type Changes, pathsOf } from './audit/changes.js';
export { triggersOf, targetsOf } from './audit/coupling-check.js';
export { currentIssue } from './audit/current-issue.js';
export { exceptedPlans } from './audit/excepted-plans.js';
export { type Lines, linesOfBlobs } from './audit/file-lines.js';
export { commitOf, type DiffRow, diffRows, folderOf, topOf } from './audit/git-diff.js';
export { hinter, coversThis } from './audit/hints.js';
export { hasStaticCheck, judge } from './audit/judge.js';
export { plannedChanges } from './audit/planned-changes.js';
export { readChanges, changesOf } from './audit/read-changes.js';
export { type Finding, findingOf, explanationOf, type RuleRow } from './audit/report.js';
export { pathsInScope } from './audit/scope.js';
export type { Case, Problem, Verdict } from './audit/verdict.js';
export { type AnswerSummary, listForReview, type UncheckedRule } from './audit-work.js';
export {
  addWithCheck,
  amendWithCheck,
  type Confirm,
  DERIVE_FIELDS,
  DRAFT_FIELDS,
  type NewCheck,
  promoteWithCheck,
} from './author/write-rule.js';
export { configOf, type LogState, logStateOf } from './log-state.js';
export { openCodeTree, revisionTree, type Snapshot, workingTree } from './snapshot.js';
export { addWithCheck, DERIVE_FIELDS, amendWithCheck, DRAFT_FIELDS, type Confirm, type NewCheck, promoteWithCheck } from './author/write-rule.js';
export { logStateOf, configOf, type LogState } from './log-state.js';
export { openCodeTree, workingTree, revisionTree, type Snapshot } from './snapshot.js';
export { FEWEST_DECISIONS, type Suggestion, type Suggestions, suggestRules } from './suggest/suggest-rules.js';
export { type FileEdit, faultsAddedBy } from './verify/verify-edit.js';
export { verifyLog } from './verify/verify-log.js';
export { verify, type VerifyReport, type VerifyInput } from './verify/verify.js';
