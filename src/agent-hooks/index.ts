// What coding agents call around each edit.
export { HOOK_AGENTS, HOOK_EVENTS, type HookAgent } from './agents.js';
export { type HookVerdict, runHook } from './hook.js';
export { type Counts, type HookStats, hookStats } from './stats.js';
