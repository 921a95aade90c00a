import { define } from '../loop/commands.js';
import { main } from '../main.js';

void main('ll-loop', (program) => {
  define(program.description("`tiebreak loop` under little-loops' name, with its exit codes."));
});
