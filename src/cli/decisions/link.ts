import { Argument, type Command, InvalidArgumentError } from 'commander';
import { LINK_KINDS, type LinkKind, linkEntries } from '../../decisions/index.js';
import { addExamples, projectOf } from '../command.js';
import { addIdAndReason, reportChange } from './change-command.js';

export function define(command: Command): void {
  addIdAndReason(command)
    .addArgument(new Argument('<kind>', LINK_KINDS.join(', ')).argParser(kindNamed))
    .argument('<target>', 'the entry that it points at')
    .option('--remove', 'take the link away')
    .action(async (id: string, kind: LinkKind, target: string, flags: { remove?: boolean; reason?: string }) => {
      const entry = await linkEntries(await projectOf(command), { ...flags, id, kind, target });
      reportChange(
        command,
        entry,
        () => `${flags.remove ? 'Unlinked' : 'Linked'}: ${entry.id} ${kind} ${entry.target}`,
      );
    });
  addExamples(
    command,
    'tiebreak decisions link 7c01b5aa refines 3918de12',
    'tiebreak decisions link 7c01b5aa conflicts_with 3918de12 --remove',
  );
}

function kindNamed(value: string): LinkKind {
  const kind = LINK_KINDS.find((known) => known === value.toLowerCase().replace('-', '_'));
  if (kind) return kind;
  throw new InvalidArgumentError(`Allowed choices are ${LINK_KINDS.join(', ')}.`);
}
