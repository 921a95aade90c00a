import { rulesBlockEnd } from '../../../decisions/index.js';
import { spliceLines, splitLines } from '../../../formats/text.js';
import type { Project } from '../../../project/project.js';
import { programWords } from './parts.js';

const BEGIN = '<!-- tiebreak:guide -->';
const END = '<!-- /tiebreak:guide -->';

/** Tells agents how to use the log, just below the rules. Once written, the words are the project's to change. */
export function withGuide(project: Project, text: string, path: string): string {
  if (splitLines(text).some((line) => line.trim() === BEGIN)) return text;
  const at = rulesBlockEnd(text, path);
  return spliceLines(text, at, at, [
    '',
    BEGIN,
    '',
    '## Decisions',
    '',
    `- Before you change a design, ask what was decided: \`${programWords(project).join(' ')} why "QUESTION"\`, or \`why PATH\` for a file.`,
    '  The `tiebreak` MCP server answers the same. A proposed entry binds nobody.',
    '- Where a choice is open, propose a decision or raise a question through that server. Only a person confirms a',
    '  decision, answers a question or grants an exception.',
    "- Never edit the log's files or clear an issue's `decision_needed` by hand.",
    '',
    END,
  ]);
}
