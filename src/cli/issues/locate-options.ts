import type { Command } from 'commander';
import { type LocatedOptions, locateOptions } from '../../issues/index.js';
import { addExamples, projectOf, report } from '../command.js';

export function define(command: Command): void {
  command.argument('<id>', 'such as 7, FEAT-007 or P2-FEAT-007').action(async (id: string) => {
    report(command, await locateOptions(await projectOf(command), { id }), render);
  });
  addExamples(command, 'tiebreak issues locate-options FEAT-007 --json');
}

function render({ id, questions }: LocatedOptions): string {
  if (questions.length === 0) return `${id} gives no options to choose between.`;
  return questions
    .map(({ id, question, answered, selected, options }) => {
      const state = answered ? `answered${selected ? `: Option ${selected}` : ''}` : 'open';
      const rows = options.map(({ label, title, start_line }) => `  ${label}: ${title} (line ${start_line})`);
      return [`${id} (${state}): ${question}`, ...rows].join('\n');
    })
    .join('\n\n');
}
