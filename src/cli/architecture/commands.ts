import type { Command } from 'commander';
import { addCommands, addExamples } from '../command.js';

export function define(command: Command): void {
  addCommands(command, [
    {
      name: 'list',
      summary: 'List the entities, relationships and scenarios on file',
      load: async () => (await import('./records.js')).list,
    },
    {
      name: 'add-entity',
      summary: 'Add a part of the system',
      load: async () => (await import('./records.js')).entity,
    },
    {
      name: 'add-relationship',
      summary: 'Add an edge between two entities',
      load: async () => (await import('./records.js')).relationship,
    },
    {
      name: 'remove',
      summary: 'Delete an entity, a relationship or a scenario',
      load: async () => (await import('./records.js')).remove,
    },
    {
      name: 'reject-entity',
      summary: 'Say that an inferred entity is no part of the system',
      load: async () => (await import('./review.js')).rejectEntity,
    },
    { name: 'delta', summary: 'Show or change what an option would do to the graph', load: () => import('./delta.js') },
    {
      name: 'claims',
      summary: 'List the claims, aliases and links that wait for review',
      load: async () => (await import('./review.js')).claims,
    },
    { name: 'confirm', summary: 'Say that a claim is right', load: async () => (await import('./review.js')).confirm },
    { name: 'reject', summary: 'Say that a claim is wrong', load: async () => (await import('./review.js')).reject },
    { name: 'correct', summary: 'Put a claim right', load: async () => (await import('./review.js')).correct },
    {
      name: 'assert',
      summary: 'State a claim, an alias, or that two entities are one',
      load: async () => (await import('./review.js')).assert,
    },
    { name: 'undo', summary: 'Take a judgement back', load: async () => (await import('./review.js')).undo },
  ]);
  addExamples(command, 'tiebreak architecture claims', 'tiebreak architecture add-entity Billing --kind service');
}
