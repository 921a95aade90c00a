import type { Command } from 'commander';
import { addCommands, type CommandEntry } from '../command.js';
import { addLoopExamples } from './program.js';

const LOOP_COMMANDS: readonly CommandEntry[] = [
  {
    name: 'run',
    summary: 'Run a loop, here or in the background',
    load: async () => ({ define: (await import('./run.js')).defineRun }),
  },
  {
    name: 'validate',
    summary: 'Check loop files without running them',
    load: async () => (await import('./files.js')).validate,
  },
  {
    name: 'list',
    summary: "List the project's loops and the built-in ones",
    load: async () => (await import('./files.js')).list,
  },
  { name: 'show', summary: "Show a loop's states, or draw it in Mermaid", load: () => import('./show.js') },
  {
    name: 'status',
    summary: "Show where a loop's latest run stands",
    load: async () => (await import('./runs.js')).status,
  },
  {
    name: 'resume',
    summary: 'Go on with a run that was stopped or that waits',
    load: async () => ({ define: (await import('./run.js')).defineResume }),
  },
  {
    name: 'answer',
    summary: 'Answer the question at which a loop waits',
    load: async () => (await import('./runs.js')).answer,
  },
  {
    name: 'stop',
    summary: "End a loop's live run, so that it can be resumed",
    load: async () => (await import('./runs.js')).stop,
  },
  { name: 'history', summary: "List a loop's runs, or one run's events", load: () => import('./history.js') },
  {
    name: 'install',
    summary: 'Copy a built-in loop into .loops/ to edit it',
    load: async () => (await import('./files.js')).install,
  },
];

export function define(command: Command): void {
  addCommands(command, LOOP_COMMANDS);
  addLoopExamples(command, 'list', 'run refine-to-ready-issue FEAT-007');
}
