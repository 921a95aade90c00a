// The map of the architecture, and what other choices would change.
export { type ListedClaim, listClaims, listClaimsToReview } from './claims.js';
export { mermaidOf } from './compile/mermaid.js';
export { addTo } from './compile/model.js';
export type {
  Element,
  EntityResult,
  Graph,
  GraphResult,
  Impact,
  Selections,
  Switch,
  Switched,
  WhatIfResult,
} from './compile/types.js';
export { type DeltaInput, type DeltaReport, editDelta } from './delta.js';
export {
  addEntity,
  addRelationship,
  type EntityInput,
  listRecords,
  type RecordChange,
  type RecordList,
  removeRecord,
} from './edit-records.js';
export { inspectEntity } from './entity.js';
export { architectureGraph } from './graph.js';
export { judgeEntity } from './judge-entity.js';
export type { Wording } from './review/word.js';
export { assertClaim, type ReviewInput, type ReviewResult, reviewRecord, undoReview } from './review-claims.js';
export { listSetAsideDeltas, type SetAsideDelta } from './set-aside.js';
export { whatIf } from './what-if.js';
