// Whether a diff is work at all. Tests that passed before also pass when nothing was done.

import { somePaths } from '../../../base/wording.js';
import { baseName, classifyFile } from '../../../formats/file-kinds.js';
import type { Finding } from '../../../workspace/index.js';
import { bullets, type Candidate, refusal } from './candidate.js';
import { type Edit, textLines } from './edits.js';

const PROSE = /\.(md|rst|adoc)$/i;
const INDENTED = /\.(pyi?|ya?ml|mk|md|rst|hs|nim|sass|pug|haml|coffee)$|(^|\/)(GNU)?makefile$/i;
const MARKER_FILE = /^(py\.typed|__init__\.py|\.\w+)$/;
const REPORT_NAME =
  /^\.?(?:(?:agent|implementation|task|work|fix|final|all|[a-z]+-\d+)[-_. ])*(?:notes?|done|summary|status|report|results?|progress|plan|todo|completed?|completion|implementation)(?:\.(?:md|txt|log))?$/i;
const ABOUT_LAYOUT =
  /\b((re)?format\w*|white-?space|indent\w*|line end\w*|newlines?|blank lines?|crlf|bom|encoding)\b/i;
const FINISHED = /^(done|completed?|finished|implemented|fixed|resolved|pass(es|ed|ing)?|needed|required)$/;
const FILLER =
  /^(all|everything|the|this|it|i|is|are|was|has|have|been|now|and|no|already|fully|successfully|work|task|issue|feature|bug|changes?|tests?|implementation|status|as|requested)$/;

export function requireRealChange(candidate: Candidate, edits: readonly Edit[]): Finding[] {
  const advice =
    "Make the change that the issue asks for in the project's own files. Saying that it is done does not count.";
  if (edits.length === 0) return [refusal('no-change', 'the agent changed nothing', advice)];
  const trivial: string[] = [];
  for (const edit of edits) {
    const why = whyNoWork(candidate, edit);
    if (why === undefined) return [];
    trivial.push(`${edit.path} (${why})`);
  }
  return [
    refusal('no-change', `the agent made no real change: ${somePaths(trivial)}`, `${bullets(trivial)}\n\n${advice}`),
  ];
}

function whyNoWork({ issue, terms }: Candidate, edit: Edit): string | undefined {
  const { path, from, before, after, old, now } = edit;
  // A deletion, a link, a rename, a new mode or a binary file.
  if (after === undefined || from !== undefined || before === after) return undefined;
  if (typeof old === 'string' || typeof now === 'string') return undefined;
  const name = baseName(path);
  const isNamed = terms.lists(path) || issue.title.includes(name);
  const [was, is] = [significant(path, textLines(old)), significant(path, textLines(now))];
  if (before === undefined && is.length === 0) return isNamed && MARKER_FILE.test(name) ? undefined : 'empty';
  if (was.join('\n') === is.join('\n')) return ABOUT_LAYOUT.test(issue.title) ? undefined : 'only whitespace';
  const isLoose = before === undefined && !path.includes('/') && classifyFile(path) !== 'code';
  const withoutClaims = is.filter((line) => !claimsSuccess(line, isLoose ? 1 : 2));
  if (withoutClaims.join('\n') === was.join('\n')) return 'only says that the work is done';
  if (isNamed) return undefined;
  const wantsDocs = terms.asksForDocs || terms.mayAskForDocs || terms.exemptLabel !== undefined;
  if (before === undefined && classifyFile(path) !== 'code' && REPORT_NAME.test(name)) {
    if (!issue.text.includes(name) && (!path.includes('/') || (PROSE.test(path) && !wantsDocs))) return 'a note';
  }
  return PROSE.test(path) && !wantsDocs && !issue.text.includes(path) ? 'prose, for an issue about code' : undefined;
}

function significant(path: string, lines: readonly string[]): string[] {
  const keepsIndent = INDENTED.test(path);
  return lines.map((line) => (keepsIndent ? line.trimEnd() : line.trim())).filter((line) => line !== '');
}

/** A sentence or comment such as "All done." One word alone may be code, like the shell's `done`. */
function claimsSuccess(line: string, fewestWords: number): boolean {
  if (line.length > 200 || /[=(){};"'`]/.test(line)) return false;
  const words =
    line
      .toLowerCase()
      .replace(/[a-z]+-\d+/g, '')
      .match(/[\p{L}\d_]+/gu) ?? [];
  const isWordy = words.length >= fewestWords && words.some((word) => FINISHED.test(word));
  return isWordy && words.every((word) => FINISHED.test(word) || FILLER.test(word));
}
