import type { Command } from 'commander';
import { judgeEntity } from '../../graph/index.js';
import { addExamples, projectOf, report } from '../command.js';

export function define(command: Command): void {
  command
    .argument('<entity>', 'its id, name or alias')
    .option('--reason <text>', 'why; it is kept in the record')
    .option('--undo', 'take the rejection back')
    .action(async (entity: string, { reason, undo }: { reason?: string; undo?: boolean }) => {
      const change = await judgeEntity(await projectOf(command), {
        entity,
        reason,
        verdict: undo ? 'restore' : 'reject',
      });
      report(command, change, ({ record: { id }, result }) => {
        const changed = result === 'updated';
        if (undo)
          return changed
            ? `Restored ${id}. \`tiebreak decisions mine\` finds its claims again.`
            : `${id} is not rejected.`;
        return `${changed ? 'Now' : 'Already'} rejected: ${id}\nTake it back with \`tiebreak architecture reject-entity ${id} --undo\`.`;
      });
    });
  addExamples(command, 'tiebreak architecture reject-entity "Next Steps" --reason "It is a heading"');
}
