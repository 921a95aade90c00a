import { argument, field } from '../../base/input.js';
import { previewRef, type RefPreview } from '../../decisions/index.js';
import { shellWord } from '../../formats/shell.js';
import { commonOptions, loadProject, report } from '../command.js';
import { defineCommand } from '../define-command.js';
import { note } from '../output.js';

export const { define } = defineCommand({
  input: {
    spec: argument(field.text('path.md, or owner/repo[@ref]:path.md on GitHub; add #heading for one section')),
    listHeadings: field.boolean('print the headings and their anchors in place of the text'),
    exclude: field.list('leave out this subsection; may be repeated', { takes: 'heading', whole: true }),
  },
  examples: [
    'tiebreak decisions ref docs/design.md --list-headings',
    "tiebreak decisions ref 'docs/design.md#storage' --exclude history",
    "tiebreak decisions ref 'acme/handbook@v2:api/errors.md#retries'",
  ],
  async run({ spec, listHeadings, exclude }, command) {
    const preview = await previewRef(await loadProject(command), { spec, exclude });
    report(command, preview, listHeadings ? formatHeadings : ({ content }) => content.slice(0, -1));
    if (!listHeadings && !commonOptions(command).json) note(`To attach this text: --ref ${shellWord(preview.source)}`);
  },
});

function formatHeadings({ headings }: RefPreview): string {
  const lines = headings.map(({ level, text, anchor }) => `${'  '.repeat(level - 1)}${text}  #${anchor}`);
  return lines.join('\n') || '(no headings)';
}
