import type { Command } from 'commander';
import { UsageError } from '../../base/errors.js';
import { field } from '../../base/input.js';
import { commonOptions } from '../command.js';

type Format = 'text' | 'json' | 'mermaid';

export const FORMAT = field.oneOf(['text', 'json', 'mermaid'], 'how to print it', { short: 'f' });

export function chooseFormat(command: Command): Format {
  const { json } = commonOptions(command);
  const { format = json ? 'json' : 'text' } = command.opts<{ format?: Format }>();
  if (json && format !== 'json')
    throw new UsageError(`--json and --format ${format} disagree`, { remedy: 'Give one.' });
  return format;
}
