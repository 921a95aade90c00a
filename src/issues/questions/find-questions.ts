import { TiebreakError } from '../../base/errors.js';
import { shortHash } from '../../base/hash.js';
import { LIMITS } from '../../base/limits.js';
import { rememberRecent } from '../../base/remember.js';
import { assignAnswers } from './answers.js';
import { groupChoices } from './choices.js';
import { asks, questionText, readIntro } from './intro.js';
import { readTitle } from './labels.js';
import {
  continuation,
  findMarkers,
  groupRuns,
  LIST_MARK,
  type Marker,
  OPTION_COLUMN,
  type Run,
  splitCells,
} from './markers.js';
import { getPage, joinSpan, type Page } from './page.js';
import type { Option, Question } from './question.js';

/** Every choice between two or more options that an issue puts, answered or not, in file order. */
export const findQuestions: (text: string) => readonly Question[] = rememberRecent(16, readQuestions);

const CLOSING_REMARK =
  /^\W{0,4}(?:recommend|prefer|decision|decide|verdict|conclusion|either|both|whichever|regardless|in (?:both|either|all)|(?:i|we) (?:recommend|prefer|suggest|lean)|added by)/i;
const MENTION = /\b(?:option|approach)s? \(?([A-Z]|\d{1,2})\b/gi;

const CHOICE_INTRO =
  /(?:^|[.:—;] |\bthere are |\bwe have |\bi see )\W{0,3}(?:(?:two|three|four|five|[2-5]) (?:(?:viable|possible|candidate|competing|alternative|implementation|design|fix) ){0,2}(?:options|approaches|alternatives)|(?:\w+ and )?(?:pick|choose) one|either(?=:)|options(?=\W*$| \(| to evaluate| are:))\b/i;
const CHOICE_HEADING = /^(?:(?:implementation|design|solution|possible|fix) )?(?:options|approaches|alternatives)$/i;
const NOT_A_CHOICE =
  /\b(?:considered|rejected|were|combin\w+|complement\w*|not (?:mutually )?exclusive|all of|both|in order|cli|flags?|config\w*)\b/i;
const SOLUTION_SECTION =
  /^(?:proposed|solution|options?\b|approaches|alternatives$|open questions?|decision|implementation)/i;
// A list under "Options" is as often a program's flags or settings.
const SETTING = /^[*`]{0,3}(?:-{1,2}[a-z]|`[\w.]+`\W{0,3}(?:[:(—-]|$))/;

function readQuestions(text: string): Question[] {
  const page = getPage(text);
  const markers = findMarkers(page);
  const runs = [...groupRuns(page, markers), ...listedRuns(page, markers)];
  if (runs.length > LIMITS.optionListsPerIssue) {
    throw new TiebreakError(`the issue has more than ${LIMITS.optionListsPerIssue} lists of options`, {
      remedy: 'Split it into smaller issues.',
    });
  }
  const choices = groupChoices(page, runs);
  const questions = choices.map(({ run, intro }, index) => {
    if (run.length > LIMITS.optionsPerQuestion) {
      throw new TiebreakError(`a question has ${run.length} options; the limit is ${LIMITS.optionsPerQuestion}`, {
        line: run[0].line + 1,
        remedy: 'Drop the weakest options, or split the question.',
      });
    }
    const next = choices.slice(index + 1).find((later) => later.run[0].line > (run.at(-1)?.line ?? 0));
    const options = readOptions(page, run, next?.intro.start ?? page.lines.length);
    const asked = questionText(page, intro);
    return {
      id: `q${index + 1}`,
      text: asked,
      hash: shortHash([asked, ...options.map((option) => option.text)].join('\n').replace(/\s+/g, ' ')),
      section: page.sectionAt(run[0].line)?.text ?? '',
      start: asks(intro.paragraph) ? intro.start : run[0].line,
      end: Math.max(...options.map(({ end }) => end)),
      options,
    };
  });
  const answers = assignAnswers(page, questions);
  return questions.map((question) => ({ ...question, answered: answers.get(question) }));
}

export function openQuestions(text: string): Question[] {
  return findQuestions(text).filter(({ answered }) => !answered);
}

/** The options of a run. None reaches past `limit`, where the next question starts. */
function readOptions(page: Page, run: Run, limit: number): Option[] {
  return run.map((marker, index) => {
    const next = run[index + 1]?.line;
    let end = ownEnd(page, marker, next ?? limit);
    if (next === undefined) end = closingRemarkAt(page, marker, end) ?? end;
    while (end > marker.line + 1 && /^\s*(?:-{3,}\s*)?$/.test(page.lines[end - 1] ?? '')) end--;
    const { label, title, form, line: start } = marker;
    const text = joinSpan(page.lines, { start, end });
    return { label, title, text, form, start, end, ...calloutPlace(page, marker, end) };
  });
}

function ownEnd(page: Page, { form, line }: Marker, limit: number): number {
  if (form === 'row') return line + 1;
  if (form === 'heading') return Math.min(page.headingAt(line)?.end ?? limit, limit);
  const item = page.blockAt('item', line);
  if (item) return Math.min(item.end, limit);
  let end = line + 1;
  while (end < limit && page.headingAt(end)?.start !== end) end++;
  return end;
}

/** What follows the last option often speaks of them all, and is no part of it. */
function closingRemarkAt(page: Page, { line, label, form }: Marker, end: number): number | undefined {
  for (let at = line + 1; at < end; at++) {
    const block = page.blockAt('table', at) ?? page.blockAt('paragraph', at);
    if (block?.start !== at || page.blockAt('item', at)) continue;
    const text = page.prose.slice(at, block.end).join(' ');
    if (form === 'heading' && page.lines.slice(line + 1, at).every((above) => above.trim() === '')) continue;
    const namesOther = [...text.slice(0, 120).matchAll(MENTION)].some((match) => match[1]?.toUpperCase() !== label);
    const compares = block.kind === 'table' && /\b(?:option|approach)/i.test(text);
    if (CLOSING_REMARK.test(text) || namesOther || compares || asks(text)) return at;
  }
  return undefined;
}

function calloutPlace(page: Page, { form, line }: Marker, end: number): Pick<Option, 'calloutLine' | 'calloutIndent'> {
  if (form === 'heading') return { calloutLine: line + 1, calloutIndent: '' };
  const source = page.lines[line] ?? '';
  const lead = LIST_MARK.exec(source)?.[0] ?? /^\s*/.exec(source)?.[0] ?? '';
  const calloutIndent = lead.replace(/\S/g, ' ');
  if (form === 'row') return { calloutLine: page.blockAt('table', line)?.end ?? end, calloutIndent };
  return { calloutLine: Math.min(page.blockAt('paragraph', line)?.end ?? line + 1, end), calloutIndent };
}

// Options with no label of their own: the items of a list, or the rows of a table, that is introduced as a choice.
function listedRuns(page: Page, labelled: readonly Marker[]): Run[] {
  const taken = new Set(labelled.map(({ line }) => line));
  const runs: Run[] = [];
  for (let line = 0; line < page.prose.length; line++) {
    const isTable = page.blockAt('table', line)?.start === line;
    if (!isTable && !startsItem(page, line)) continue;
    const { markers, end } = isTable ? rowsAt(page, line) : itemsAt(page, line);
    const [first, ...others] = markers;
    const isPlain = markers.every(
      ({ line, title }) => !taken.has(line) && title !== '' && !SETTING.test(title) && !asks(title),
    );
    if (first && others.length > 0 && isPlain && isOffered(page, first)) runs.push([first, ...others]);
    line = Math.max(line, end - 1);
  }
  return runs;
}

function isOffered(page: Page, { line, form }: Marker): boolean {
  if (!SOLUTION_SECTION.test(page.sectionAt(line)?.text ?? 'Proposed')) return false;
  const { paragraph, heading } = readIntro(page, line);
  const ending = paragraph.slice(-200).replaceAll('*', '');
  if (NOT_A_CHOICE.test(ending.split('. ').at(-1) ?? '') || NOT_A_CHOICE.test(heading)) return false;
  if (form === 'row' || (paragraph === '' && CHOICE_HEADING.test(heading))) return true;
  return /[:?]$/.test(ending) && CHOICE_INTRO.test(ending);
}

function startsItem(page: Page, line: number): boolean {
  return page.blockAt('item', line)?.start === line && LIST_MARK.test(page.prose[line] ?? '');
}

function itemsAt(page: Page, first: number): { markers: Marker[]; end: number } {
  const markers: Marker[] = [];
  const depth = page.prose[first]?.search(/\S/) ?? 0;
  let line = first;
  while (startsItem(page, line) && page.prose[line]?.search(/\S/) === depth) {
    const source = page.prose[line]?.slice(0, 1000) ?? '';
    const [mark = '', number] = LIST_MARK.exec(source) ?? [];
    const form = number ? 'numbered' : 'bullet';
    if (markers[0] && markers[0].form !== form) break;
    const label = number ? String(markers.length + 1) : letter(markers.length);
    const title = readTitle(`${source.slice(mark.length)} ${continuation(page, line)}`, false);
    markers.push({ line, label, title, form, naming: 'listed', depth });
    line = page.blockAt('item', line)?.end ?? line + 1;
    while (page.lines[line]?.trim() === '') line++;
  }
  return { markers, end: line };
}

function rowsAt(page: Page, header: number): { markers: Marker[]; end: number } {
  const end = page.blockAt('table', header)?.end ?? header + 1;
  const columns = splitCells(page.prose[header]);
  const weighs =
    OPTION_COLUMN.test(columns[0] ?? '') && columns.some((name) => /^\W*(?:pros?|cons?|trade-?offs?)\b/i.test(name));
  const markers = page.prose.slice(header + 2, weighs ? end : 0).map(
    (row, index): Marker => ({
      line: header + 2 + index,
      label: letter(index),
      title: readTitle(splitCells(row)[0] ?? '', false),
      form: 'row',
      naming: 'listed',
      depth: 0,
    }),
  );
  return { markers, end };
}

function letter(index: number): string {
  return String.fromCharCode(65 + index);
}
