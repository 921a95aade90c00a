import { field, withDefault } from '../../base/input.js';
import { ENTRY_FILTERS, listEntries } from '../../recall/index.js';
import { commonOptions, loadProject } from '../command.js';
import { defineCommand } from '../define-command.js';
import { print, printJsonList } from '../output.js';
import { formatListing } from './entry-text.js';

export const { define } = defineCommand({
  input: {
    ...ENTRY_FILTERS,
    format: withDefault(field.oneOf(['text', 'json'], 'how to print', { short: 'f' }), 'text'),
  },
  examples: [
    'tiebreak decisions list --type rule --enforcement required --active-only',
    "tiebreak decisions list --text 'retry queue' --format json",
  ],
  async run({ format, ...filters }, command) {
    const entries = await listEntries(await loadProject(command), filters);
    if (format === 'json' || commonOptions(command).json) await printJsonList(entries);
    else print(entries.map(formatListing).join('\n') || '(no entries)');
  },
});
