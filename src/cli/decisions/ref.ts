import type { Command } from 'commander';
import { previewRef, type RefPreview } from '../../decisions/index.js';
import { shellWord } from '../../formats/shell.js';
import { addExamples, commonOptions, projectOf, report } from '../command.js';
import { note } from '../output.js';

interface Flags {
  readonly listHeadings?: boolean;
  readonly exclude?: readonly string[];
}

export function define(command: Command): void {
  command
    .argument('<spec>', 'path.md, or owner/repo[@ref]:path.md on GitHub; add #heading for one section')
    .option('--list-headings', 'print the headings and their anchors in place of the text')
    .option(
      '--exclude <heading>',
      'leave out this subsection; may be repeated',
      (name: string, earlier: string[] = []) => [...earlier, name],
    )
    .action(async (spec: string, { listHeadings, exclude }: Flags) => {
      const preview = await previewRef(await projectOf(command), { spec, exclude });
      report(command, preview, listHeadings ? formatHeadings : ({ content }) => content.slice(0, -1));
      if (!listHeadings && !commonOptions(command).json)
        note(`To attach this text: --ref ${shellWord(preview.source)}`);
    });
  addExamples(
    command,
    'tiebreak decisions ref docs/design.md --list-headings',
    "tiebreak decisions ref 'docs/design.md#storage' --exclude history",
    "tiebreak decisions ref 'acme/handbook@v2:api/errors.md#retries'",
  );
}

function formatHeadings({ headings }: RefPreview): string {
  const lines = headings.map(({ level, text, anchor }) => `${'  '.repeat(level - 1)}${text}  #${anchor}`);
  return lines.join('\n') || '(no headings)';
}
