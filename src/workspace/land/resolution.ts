import { timestamp } from '../../base/clock.js';
import type { Resolution } from '../../formats/generated/landing-record.js';
import { codeSpan } from '../../formats/markdown-text.js';
import { appendToSection, setFields, withLf } from '../../issues/index.js';
import type { Project } from '../../project/project.js';
import type { Change } from './changes.js';

const LISTED_FILES = 50;

/** In the form of little-loops' section. It states what the runner saw, and nothing that the agent said. */
export function resolutionOf(project: Project, changes: readonly Change[], shown: readonly string[]): Resolution {
  const at = timestamp(project.clock);
  const files = changes.slice(0, LISTED_FILES).map(({ path, status }) => `- ${codeSpan(path)}: ${status}`);
  if (changes.length > LISTED_FILES) files.push(`- and ${changes.length - LISTED_FILES} more files`);
  const facts = ['- **Action**: implement', `- **Completed**: ${at}`, '- **Status**: Completed'];
  return {
    at,
    lines: [...facts, '', '### Changes Made', '', ...files, '', '### Verification Results', '', ...shown],
  };
}

/** The text once it is done. Applying it twice changes nothing more. */
export function resolved(text: string, { at, lines }: Resolution): string {
  if (withLf(text).includes(lines.join('\n'))) return text;
  return appendToSection(setFields(text, { status: 'done', completed_at: at }), 'Resolution', lines);
}
