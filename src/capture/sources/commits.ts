import {
  declaresChoice,
  explanation,
  findRival,
  isUndecided,
  proseSentences,
  reasonedChoices,
  type Statement,
  splitReason,
  weighsChoice,
} from '../../formats/rationale/statements.js';
import { countWords, cutAtWord, splitParagraphs, trimClause } from '../../formats/words/sentences.js';
import type { Candidate, Commit, CommitSource } from '../candidate.js';
import { makeTitle } from './candidates.js';

// Beyond this, most of a commit's files only came along.
const GOVERNED_FILES = 5;
const FIELD_CHARACTERS = 500;
/** Verbs that name a change of course by themselves. */
const TURN =
  /^(?:we |this (?:pr|commit|change|patch) )?(?:(?:switch|migrat|transition|convert|port|rewrit)\w* (?:.{0,60} )?(?:to|from|in)|mov\w+ (?:.{0,60} )?(?:away from|off|from .{1,60} to)|replac\w+ .{1,80} (?:with|by)|swap\w* .{1,60} for|go(?:ing)? back to|adopt\w*|deprecat\w+|standardi[sz]\w+|prefer|choose|stop\w* using|drop\w* (?:.{0,40} )?support)\b/i;
/** Verbs that do so only when the message says outright why. */
const STEP =
  /^(?:we |this (?:pr|commit|change|patch) )?(?:us(?:e[sd]?|ing)|drop\w*|remov\w+|introduc\w+|split|extract\w*|revert\w*|upgrad\w+|pin\w{0,3}|stor\w+|keep|mov\w+|disabl\w+|vendor|run|serve|send|cache|require|enforce|forbid|ban|limit|cap|default to|treat|always|never|only)\s/i;
const CHORE =
  /^(?:fixup!|squash!|amend!|wip\b|bump\b|release\b|merge\b)|\b(?:typos?|whitespace|formatting|lint(?:er)? (?:errors?|warnings?)|unused|dead code|changelog|broken links?)\b/i;
const TROUBLE =
  /\b(?:too \w+|cannot|can['’]t|could(?: not|n['’]t)|(?:does|did|do)(?: not|n['’]t)|no longer|unmaintained|deprecated|end.of.life|slow\w*|faster|simpler|smaller|cheaper|safer|lacks?|leak\w*|br(?:oke|eaks)|fail\w+|los[et]s?|expensive|needs?)\b/i;
/** What a change gains, or what went wrong without it. */
const EFFECT =
  /\b(?:took|takes|costs?|raced?|races|block(?:s|ed)|crash\w*|tim(?:e[ds]|ing) out|timeouts?|stall\w*|hangs?|deadlock\w*|flaky|drift\w*|corrupt\w*|exhaust\w*|ran out|shrinks?|halves|cuts|saves|avoids|prevents|easier|harder|fewer|unsafe|insecure|vulnerab\w+|abandoned|archived|won['’]t|kept \w+ing|gives us|lets us)\b/i;
/** A sentence that tells of the work, or points elsewhere, and so gives no reason. */
const WORK =
  /^(?:(?:this(?: (?:pr|commit|change|patch))?|it|we|I) )?(?:also\b|(?:add|updat|remov|delet|renam|mov|chang|replac|bump|fix|refactor|clean|adjust|convert|migrat|switch|port|revert|implement)(?:e|s|es|ed)? |see |part of|follow.?up|as (?:discussed|agreed|requested)|no (?:functional|behaviou?r)|tested|(?:all )?tests |https?:)/i;
/** A subject that repairs or adds something chooses nothing, whatever its reason. */
const ROUTINE = /^(?:fix|add|updat|correct|handl|implement|improv|clean|tidy|renam|document|test|support|show|revert)/i;
/** Mostly tidying or repair, where a trouble in the body is the bug and no reason for a choice. */
const SMALL =
  /^(?:remov|mov|split|extract|revert)|^run (?:the )?\S+$|\b(?:correct(?:ly)?|right|proper(?:ly)?|wrong|stray|missing|stale|leftover|duplicated?)\b/i;
const WHY = /^(?:why|motivation|rationale|reason)/;
const ASIDE = /^(?:test|how (?:to test|has)|checklist|screenshot|alternative|release note)/;
// Whatever `read` accepts holds one of these, in its body or its subject.
const PREFILTER =
  /switch|migrat|transition|convert|port|rewrit|mov|replac|adopt|deprecat|standardi|prefer|cho[os]|us[ei]|drop|introduc|split|extract|revert|upgrad|pin|stor|keep|disabl|vendor|deci|opted|picked|selected|settled|(?:went|gone|going) with|reject|ruled|agreed|avoid|instead|rather|deliberat|intention|purpose|design|trade|favo|why|motivation|rationale|reason|\b(?:run|serve|send|cache|require|enforce|forbid|ban|limit|cap|default|treat|always|never|only|swap\w*|back to)\b/i;

/** Commit messages that give a choice and a reason. */
export const commitSource: CommitSource = sourceFor('commit');

/** The same for the bodies of squashed and merged pull requests. No commit is read by both. */
export const prSource: CommitSource = sourceFor('pr');

/** A commit's message without what tools add to it. */
interface Message {
  /** The type of a conventional commit, in lower case. */
  readonly type: string;
  readonly subject: string;
  /** The body by its headings and labels, in lower case. What comes before the first has an empty name. */
  readonly sections: readonly { readonly name: string; readonly text: string }[];
  readonly isPullRequest: boolean;
}

const PREFIX = /^(?:\[[^\]]{1,30}\]:? *|[A-Z]{2,10}-\d+:? +)*(?:([\w./-]{1,30})(?:\([^)]*\))?!?: +)?/;
const MERGED_REQUEST = /^Merge(?:d)? (?:pull request|PR) /;
const NUMBER = / \([#!]\d+\)$/;
const TRAILER =
  /^(?:[A-Z][a-z]*(?:-[A-Za-z]+)+: |(?:closes?|fix(?:es)?|resolves?|refs?):? \S*\d+\W*$|\(cherry picked |See merge request |\s*[-*] \[[ x]\] |-{3,}$)/i;
const NAMES =
  'why|motivation|rationale|reasons?|decision|what|changes|summary|context|background|problem|solution|alternatives(?: considered)?|trade-?offs?|consequences|test plan|testing|before|after';
const LABEL = new RegExp(`^(?:\\*\\*)?(${NAMES})(?:[:?]\\*\\*|\\*\\*:?|[:?])\\s*(.*)`, 'i');
const HEADING = /^#{1,4} +(\S.*)/;
const REQUEST_BODY =
  /^(?:#{1,4} +(?:why|motivation|what|changes|context|summary|description)\b|before:|See merge request )|\b(?:closes|fixes|resolves) #\d/im;
const READ_CHARACTERS = 20_000;

function sourceFor(name: 'commit' | 'pr'): CommitSource {
  return {
    name,
    prefilter: PREFILTER,
    read(commit) {
      const message = parseMessage(commit);
      return message.isPullRequest === (name === 'pr') ? findCandidates(name, commit, message) : [];
    },
  };
}

/** At most one, since the sentences of one message mostly repeat each other. */
function findCandidates(source: 'commit' | 'pr', commit: Commit, message: Message): Candidate[] {
  if (CHORE.test(message.subject) || /^(?:style|fixup)$/.test(message.type)) return [];
  const statement = readStatement(message);
  if (!statement) return [];
  const optional = {
    context: sectionText(message, /^(?:context|background)/),
    consequences: sectionText(message, /^(?:consequences|trade-?off)/),
    alternatives: sectionText(message, /^alternative/),
  };
  return [
    {
      source,
      key: commit.id,
      title: makeTitle(statement.decision),
      ...statement,
      ...Object.fromEntries(Object.entries(optional).filter(([, text]) => text && text !== statement.rationale)),
      timestamp: commit.date,
      files: commit.files.length <= GOVERNED_FILES ? commit.files : [],
      span: { commit: commit.id, text: `${commit.subject}\n\n${commit.body}`.trim() },
    },
  ];
}

function readStatement(message: Message): Statement | undefined {
  const prose = message.sections.flatMap(({ name, text }) => (ASIDE.test(name) ? [] : text)).join('\n');
  const sentences = splitParagraphs(prose).flatMap(proseSentences);
  const why = sectionText(message, WHY) || sectionText(message, /^problem/);
  const decided = sectionText(message, /^decision/);
  const subject = decided || message.subject;
  const inSubject = splitReason(subject);
  const choice = inSubject?.decision ?? trimClause(subject);
  const turns = decided !== '' || changesCourse(choice);
  const withReason = (decision: string, rationale?: string): Statement | undefined =>
    rationale && !isUndecided(decision) ? { decision, rationale, ...findRival(decision) } : undefined;
  const inBody = reasonedChoices(prose, changesCourse)[0];

  const isExplained = why !== '' && !ROUTINE.test(choice) && !sentences.some(changesCourse);

  if (turns || ((STEP.test(choice) || isExplained) && !/^(?:fix|docs?|tests?)$/.test(message.type))) {
    const reason = inSubject?.rationale || why || firstReason(sentences);
    const implied = turns || !SMALL.test(choice) ? impliedReason(message, sentences, turns) : '';
    const found = !turns && inBody ? inBody : withReason(choice, reason || trimClause(implied));
    if (found) return found;
  }
  return (
    inBody ?? withReason(trimClause(sentences.find(changesCourse) ?? ''), sentences.some(changesCourse) ? why : '')
  );
}

/** A reason with no causal word. Under a subject that plainly chooses, any statement of fact is one. */
function impliedReason(message: Message, sentences: readonly string[], isPlain: boolean): string {
  const facts = sentences.filter((one) => !WORK.test(one) && !one.endsWith('?') && !isUndecided(one));
  const telling = facts.find((fact) => TROUBLE.test(fact) || EFFECT.test(fact));
  if (telling || !isPlain) return telling ?? '';
  return sectionText(message, /^context/) || (facts.find((fact) => countWords(fact) >= 5 && fact.endsWith('.')) ?? '');
}

function changesCourse(text: string): boolean {
  return TURN.test(text) || declaresChoice(text) || (STEP.test(text) && weighsChoice(text));
}

function firstReason(sentences: readonly string[]): string | undefined {
  for (const sentence of sentences) {
    const split = splitReason(sentence);
    // "The old queue lost jobs because…" is a reason as a whole; "We did it because…" only in part.
    const restates =
      split &&
      (changesCourse(split.decision) || STEP.test(split.decision) || /^(?:we|this|it)\b/i.test(split.decision));
    const reason = explanation(sentence) ?? (restates ? split.rationale : split && trimClause(sentence));
    if (reason) return reason;
  }
  return undefined;
}

function sectionText({ sections }: Message, name: RegExp): string {
  const [first = ''] = splitParagraphs(sections.find((section) => name.test(section.name))?.text ?? '');
  return /^\W*(?:n\/a|none|tbd|todo|no response)\W*$/i.test(first)
    ? ''
    : trimClause(cutAtWord(first, FIELD_CHARACTERS));
}

function parseMessage(commit: Commit): Message {
  const body = commit.body.slice(0, READ_CHARACTERS).replace(/\r\n?/g, '\n');
  const lines = body
    .replace(/<!--[\s\S]*?(?:-->|$)|```[\s\S]*?(?:```|$)/g, '')
    .trim()
    .split('\n')
    .filter((line) => !TRAILER.test(line));
  // A forge's merge commit gives the request's title as the first line of its body.
  const merged = MERGED_REQUEST.test(commit.subject) || /^See merge request /m.test(body);
  const titled = merged && commit.subject.startsWith('Merge ');
  const subject = titled ? (lines.shift() ?? '') : commit.subject.replace(/^Merged PR \d+: /, '');
  const [prefix = '', type = ''] = PREFIX.exec(subject) ?? [];
  return {
    type: type.toLowerCase(),
    subject: subject
      .slice(prefix.length, prefix.length + 700)
      .replace(NUMBER, '')
      .trim(),
    sections: splitSections(lines),
    isPullRequest: merged || (body.trim() !== '' && NUMBER.test(subject)) || REQUEST_BODY.test(body),
  };
}

function splitSections(lines: readonly string[]): Message['sections'] {
  let current = { name: '', text: '' };
  const sections = [current];
  for (const line of lines) {
    const [, name, rest = ''] = HEADING.exec(line) ?? LABEL.exec(line) ?? [];
    if (name) {
      current = { name: name.toLowerCase(), text: '' };
      sections.push(current);
    }
    current.text += `${name ? rest : line}\n`;
  }
  return sections.filter(({ text }) => text.trim() !== '');
}
