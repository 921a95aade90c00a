// Steps a machine and journals each event.
export { drive, type Effect, definitionHash } from './driver.js';
export { withDurableRun, type LiveRun, type StopReport, stopRun } from './durable-run.js';
export { type Journal, type JournalRecord, appendToJournal, lastRecord, streamJournal, noJournal, readJournal } from './journal.js';
export { runStore, type RunStore } from './run-store.js';
