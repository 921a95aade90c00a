import { addCommands, addExamples } from './command.js';
import { COMMANDS } from './commands.js';
import { main } from './main.js';

void main('tiebreak', (program) => {
  program.description('Runs a backlog of Markdown issues unattended, and stops at every open decision.');
  addCommands(program, COMMANDS);
  addExamples(program, 'tiebreak init', 'tiebreak run', 'tiebreak inbox');
});
