// Automation written in YAML, compiled to machines.
export type { LoopSummary } from './definition/load-loop.js';
export { type Chart, machineChart } from './diagram.js';
export type { Loop, LoopState, Violation } from './loop.js';
export { latestLoopRuns } from './run/run-state.js';
export type { Ask, LoopEvent, LoopResult, LoopRunState } from './run/run-types.js';
export { ANSWER_LOOP_INPUT, answerLoop, type WaitingAsk, waitingAsks, withCommand } from './use-cases/asks.js';
export {
  installLoop,
  openLoop,
  selectLoops,
  type Validation,
  validateAllLoops,
  validateLoop,
} from './use-cases/definitions.js';
export { type LiveLoop, liveLoops } from './use-cases/live.js';
export { planLoop, type RunSettings, resumeLoop, startLoop, type Watch } from './use-cases/run.js';
export {
  claimLog,
  type EventFilter,
  isUnfinished,
  type LoopStatusReport,
  listRunsOfLoop,
  newLog,
  readLoopEvents,
  reportLoopStatus,
  requireLatestRun,
  requireRun,
  stopLoop,
} from './use-cases/runs.js';
export { drawDiagram, expandedDefinition, loadSubLoops, namesIssueMachine } from './use-cases/show.js';
export type { Ask, LoopResult, LoopEvent, LoopRunState } from './run/run-types.js';
export { type WaitingAsk, waitingAsks, answerLoop, withCommand, ANSWER_LOOP_INPUT } from './use-cases/asks.js';
export { selectLoops, installLoop, type LoopFilter, openLoop, type Validation, validateAllLoops, validateLoop } from './use-cases/definitions.js';
export { type EventFilter, eventsOf, type LoopStatusReport, statusOf } from './use-cases/history.js';
export { type LiveLoop, liveLoops } from './use-cases/live.js';
export { claimLog, newLog } from './use-cases/logs.js';
export { resumeLoop, type RunSettings, type Watch, planLoop, startLoop } from './use-cases/run.js';
export { requireLatestRun, requireRun, runsOf, isUnfinished, stopLoop } from './use-cases/runs.js';
export { expandedDefinition, diagramOf, namesIssueMachine, subLoopsOf } from './use-cases/show.js';
