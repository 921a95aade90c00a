// The decisions log, and the architecture records that are stored beside it.
export { addEntry, type Draft, type DerivedDraft, addDerivedEntries, derivedName, withMirroredLinks } from './add-entry.js';
export { admitChange, admitId, isTypable, admitPattern } from './admit.js';
export { checkRecords } from './architecture/check-records.js';
export { effective, mootTest, standing, type Effective, entitiesNamed, notUndone, danglingReferences } from './architecture/effective.js';
export { knownEntities, deltaFaults, findEntity, isDelta, type KnownEntities } from './architecture/known-entities.js';
export { checkedRecord, parseFolder } from './architecture/parse-records.js';
export { readArchitecture, readSoundArchitecture, readQuietly } from './architecture/read-architecture.js';
export { type ClaimRecord, derivedId, type EntityRecord, type EvidenceRecord, foldName, type Records, SAME_ENTITY, type Statement, statementKey, type Architecture, EDGE_PREDICATES, type ScenarioRecord, idFor, type ArchitectureRecord, allRecords, isPersons, recordPath, statementParts, type AliasRecord, ARCHITECTURE_DIR, emptyFolder, FOLDERS, type Folder, joinFolders, mayBeRecord, RECORD_TYPES, type RecordType } from './architecture/record.js';
export { writeRecords } from './architecture/write-records.js';
export { changeEntry, type Changed, hasBrokenSeal, openEntry, recordChange, withChange } from './change-entry.js';
export { CHECK_KINDS, listUnknownChecks, type Check, formatCheck } from './check.js';
export { canonicalJson } from './compare.js';
export { parseEditedLog } from './edited-log.js';
export { type Entry, summarizeEntry, type EntryType, isProvisional, type Status, ENFORCEMENTS, ENTRY_TYPES, parseTime, STATUSES, isRequiredRule, type EntryOption, type Actor } from './entry.js';
export { unstamped, isExport, isUnedited, stamped } from './evidence/export-stamp.js';
export { readSource } from './evidence/places.js';
export { resolveEvidence } from './evidence/resolve.js';
export { hasExpired, coveredPaths, type Occasion, whyIdle, exceptionCommand } from './exceptions.js';
export { type Fault, type Flaw, placed, shortList } from './fault.js';
export { findTarget, findEntry } from './find-entry.js';
export { fragmentBytes } from './fragments.js';
export { type Change, oldValues, takenBack, followingVersion, isLeftToSource } from './history.js';
export { type Link, listLinks, getTargets, LINK_KINDS, type LinkKind, supersededIds, withTargets } from './links.js';
export { isFragmentName, logPaths, type LogFile, type LogFiles, readLogFiles, SCORECARDS, collectFault } from './log-files.js';
export type { Log, StoredEntry } from './log.js';
export { readLog, readSoundLog, soundLog, parseLog, hashLogFiles } from './read-log.js';
export { pathInProject } from './refs/local.js';
export { REFS_FOLDER, type Ref, toSnapshot, refHash, staysInside, refFaults, refPaths } from './refs/ref.js';
export { reachIn, coupledPaths, pathsUnder, type Reach } from './scope.js';
export { sealed } from './seal.js';
export { getStatus, activeEntries, findSuccessors } from './status.js';
export { storeOneOfMany } from './store-entry.js';
export { traceLineage, conflictFlaws, cycleFlaws } from './succession.js';
export { AGENT_FILES, withRulesBlock, bytesToLastRule, withNewRulesBlock, rulesBlockEnd } from './sync/rules-block.js';
export { type SyncedFile, type SyncResult, syncRules, readRules } from './sync/sync.js';
export { toEntry, knownKeys } from './to-entry.js';
export { addToLog } from './use-cases/add.js';
export { afterChange, type ChangeReport, keepingRulesSynced, type Effects } from './use-cases/after-change.js';
export { AMEND_INPUT, type AmendInput, amendEntry } from './use-cases/amend.js';
export { type CompactReport, compactLog } from './use-cases/compact.js';
export { CHECK_KEYS, ENTRY_AND_REASON, type EntryAndReason, NEEDED, STORED_AS } from './use-cases/fields.js';
export {
  confirmEntry,
  DEPRECATE_INPUT,
  deprecateEntry,
  LINK_INPUT,
  linkEntries,
  OUTCOME_INPUT,
  recordOutcome,
  undoChange,
} from './use-cases/lifecycle.js';
export { type ListedEntry, listed } from './use-cases/listed-entry.js';
export { mergeLogFile } from './use-cases/merge-driver.js';
export { ADD_INPUT, checkDate, type NewEntry, requireWholeCheck, type VetRule } from './use-cases/new-entry.js';
export { previewRef, type RefPreview } from './use-cases/preview-ref.js';
export { PROMOTE_INPUT, type PromoteInput, promoteDecision } from './use-cases/promote.js';
export { listProposals, type Proposal } from './use-cases/proposals.js';
export { confirmEntry } from './use-cases/confirm.js';
export { DEPRECATE_INPUT, deprecateEntry } from './use-cases/deprecate.js';
export { type EntryAndReason, NEEDED, STORED_AS, CHECK_KEYS, ENTRY_AND_REASON } from './use-cases/fields.js';
export { LINK_INPUT, linkEntries } from './use-cases/link.js';
export { type ListedEntry, listed } from './use-cases/listed-entry.js';
export { mergeLogFile } from './use-cases/merge-driver.js';
export { checkDate, ADD_INPUT, type NewEntry, requireWholeCheck, type VetRule } from './use-cases/new-entry.js';
export { OUTCOME_INPUT, recordOutcome } from './use-cases/outcome.js';
export { previewRef, type RefPreview } from './use-cases/preview-ref.js';
export { PROMOTE_INPUT, type PromoteInput, promoteDecision } from './use-cases/promote.js';
export { type Proposal, listProposals } from './use-cases/proposals.js';
export { undoChange } from './use-cases/undo.js';
export { withLogLock } from './write-log.js';
