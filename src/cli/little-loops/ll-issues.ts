import { addCommands, addExamples } from '../command.js';
import { COMMANDS } from '../commands.js';
import { ISSUE_COMMANDS } from '../issues/commands.js';
import { main } from '../main.js';

void main('ll-issues', (program) => {
  program.description("Tiebreak's issue and decision commands, under little-loops' name.");
  const decisions = COMMANDS.flatMap(({ group: _, ...entry }) => (entry.name === 'decisions' ? entry : []));
  addCommands(program, [...ISSUE_COMMANDS, ...decisions]);
  addExamples(program, 'll-issues list --json', 'll-issues decisions list');
});
