// Tells the runs that put a choice from those that list cases, or speak again of options already given.
import { keywordCoverage } from '../../formats/words/terms.js';
import { asks, type Intro, isGeneric, readIntro } from './intro.js';
import { toOrdinal } from './labels.js';
import { lastMarker, type Run } from './markers.js';
import type { Page } from './page.js';

export interface Choice {
  readonly run: Run;
  readonly intro: Intro;
}

const OFFERS =
  /\b(?:options|approaches|alternatives|choices|ways to|either|choose|pick (?:one|between)|decide|decision (?:needed|required|point)|one of)\b/i;
const SOLUTION_SECTION = /^(?:proposed|solution|options?\b|open questions?|decision|design)/i;
const HISTORY_SECTION = /^(?:resolution|session log)\b/i;
const COMMENTARY_HEADING =
  /\b(?:compar\w+|trade-?offs?|pros|evidence|research|findings|analysis|recommendation)\b|^(?:\w+ ){0,2}(?:notes|files(?: to \w+)?|steps|tests|impact|effort|risks?|criteria|map|concerns|interface|boundaries|factors)(?:$| \()|^(?:wiring|step \d|scoring|documentation$|configuration$)/i;
const COMMENTARY_INTRO =
  /\b(?:compar\w+|trade-?offs?|evidence|chosen|(?:each|per|by) (?:option|approach)|depend\w* on)\b/i;

export function groupChoices(page: Page, runs: readonly Run[]): Choice[] {
  const choices: Choice[] = [];
  for (const run of runs.toSorted((one, other) => one[0].line - other[0].line)) {
    const previous = choices.at(-1);
    if (previous && addsTo(previous.run, run)) {
      previous.run.push(...run);
      continue;
    }
    if (run.length < 2) continue;
    const choice = { run, intro: readIntro(page, run[0].line) };
    if (!offersChoice(page, choice)) continue;
    const index = choices.findLastIndex((earlier) => repeats(page, choice, earlier));
    const earlier = choices[index];
    if (!earlier) choices.push(choice);
    else if (weighChoice(page, choice) > weighChoice(page, earlier) && run.length >= earlier.run.length)
      choices[index] = choice;
  }
  return choices.sort((one, other) => one.run[0].line - other.run[0].line);
}

/** Later research may add an Option C to the A and B of another section. */
function addsTo(earlier: Run, [first]: Run): boolean {
  const last = lastMarker(earlier);
  const follows =
    toOrdinal(first.label) === toOrdinal(last.label) + 1 && /\d/.test(first.label) === /\d/.test(last.label);
  return (
    follows && first.line > last.line && first.naming === 'named' && last.naming === 'named' && standsAlone(first.form)
  );
}

function offersChoice(page: Page, { run, intro }: Choice): boolean {
  const { form, line } = run[0];
  if (HISTORY_SECTION.test(page.sectionAt(line)?.text ?? '')) return false;
  if (run.some(({ naming }) => naming !== 'bare')) return true;
  if (run.some(({ label }) => toOrdinal(label) > run.length)) return false;
  if (OFFERS.test(intro.paragraph) || OFFERS.test(intro.heading) || asks(intro.paragraph) || asks(intro.heading))
    return true;
  if (form === 'heading' || form === 'row' || !SOLUTION_SECTION.test(intro.heading)) return false;
  return intro.paragraph === '' || (form === 'bold' && /^\W*\([A-Z]\)/.test(page.prose[line] ?? ''));
}

function repeats(page: Page, later: Choice, earlier: Choice): boolean {
  if (hasOwnQuestion(page, later, earlier)) return false;
  const [one, other] = [later.run[0], earlier.run[0]];
  if (one.naming !== other.naming && retells(page, later, earlier)) return true;
  const pairs = later.run.flatMap(({ label, title }) => {
    const twin = earlier.run.find((marker) => marker.label === label);
    return twin ? [Math.max(keywordCoverage(title, twin.title), keywordCoverage(twin.title, title))] : [];
  });
  if (pairs.length < 2) return false;
  if (pairs.every((likeness) => likeness >= 0.5) || one.form === 'row' || other.form === 'row') return true;
  // Notes on options are seldom set out as fully as options are. Taking a question for a note would open the gate.
  if (standsAlone(one.form) && standsAlone(other.form) && isFullyTold(page, later)) return false;
  if (OFFERS.test(later.intro.paragraph) && !COMMENTARY_INTRO.test(later.intro.paragraph)) return false;
  return (
    isCommentary(page, later) || isCommentary(page, earlier) || (standsAlone(other.form) && !standsAlone(one.form))
  );
}

/** An author's loose list of ways is often set out again as labelled options, in other words. */
function retells(page: Page, later: Choice, earlier: Choice): boolean {
  const [one, other] = [later, earlier].map(({ run }) => page.sectionAt(run[0].line));
  if (one === other || [one, other].some((section) => /^(?:expected|summary)/i.test(section?.text ?? ''))) return true;
  const titles = ({ run }: Choice): string => run.map(({ title }) => title).join(' ');
  return isCommentary(page, later) || keywordCoverage(titles(later), titles(earlier)) >= 0.3;
}

function hasOwnQuestion(page: Page, later: Choice, earlier: Choice): boolean {
  const { paragraph, heading } = later.intro;
  if (asks(paragraph) && paragraph !== earlier.intro.paragraph) return true;
  if (heading === earlier.intro.heading) return false;
  const hasTopic = heading !== '' && !isGeneric(heading) && !isCommentary(page, later);
  return asks(heading) || (hasTopic && later.run[0].form === earlier.run[0].form);
}

/** A run that ends in a recommendation of its own is a question, wherever it stands. */
function isFullyTold(page: Page, { run }: Choice): boolean {
  const { line } = lastMarker(run);
  const end = page.headingAt(line)?.end ?? page.prose.length;
  return page.prose
    .slice(line, Math.min(end, line + 30))
    .some((text) => /^\W{0,6}recommended\W{0,4}option/i.test(text));
}

function isCommentary(page: Page, { run, intro }: Choice): boolean {
  const section = page.sectionAt(run[0].line)?.text ?? '';
  return (
    COMMENTARY_HEADING.test(intro.heading) ||
    COMMENTARY_HEADING.test(section) ||
    COMMENTARY_INTRO.test(intro.paragraph.slice(-80))
  );
}

function standsAlone(form: Run[0]['form']): boolean {
  return form === 'heading' || form === 'bold';
}

/** Of two tellings of one choice, the weightier is where the options are defined. */
function weighChoice(page: Page, choice: Choice): number {
  const { form, naming } = choice.run[0];
  const merits = [
    naming === 'named',
    naming !== 'listed',
    !isCommentary(page, choice),
    form !== 'row',
    standsAlone(form),
  ];
  return merits.reduce((weight, holds) => weight * 2 + Number(holds), 0);
}
