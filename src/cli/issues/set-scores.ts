import type { Command } from 'commander';
import { SCORES, type Scores, setScores } from '../../issues/index.js';
import { addExamples, projectOf, report, wholeNumber } from '../command.js';

export function define(command: Command): void {
  for (const { name, key, max } of SCORES) {
    const flag = name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    command.option(`--${flag} <score>`, `${key}, from 0 to ${max}`, wholeNumber(0, max));
  }
  command.argument('<id>', 'such as 7, FEAT-007 or P2-FEAT-007').action(async (id: string, scores: Scores) => {
    report(command, await setScores(await projectOf(command), { ...scores, id }), () => '');
  });
  addExamples(command, 'tiebreak issues set-scores FEAT-007 --confidence 90 --outcome 75');
}
