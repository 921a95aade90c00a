import { projectRedactor } from '../../hosts/index.js';
import type { Project } from '../../project/project.js';

export type Scrub = (text: string) => string;

const HIDDEN = '[redacted]';
const NAME =
  '(?:secret|token|passw(?:or)?d|passphrase|pwd|credentials?|(?:api|access|private|secret)[ _-]?key|_key|_pass)';
// The full stop of the sentence is no part of the value.
const VALUE = `(?:"[^"\\n]*"|'[^'\\n]*'|\`[^\`\\n]+\`|[^\\s"'\`]*[^\\s"'\`.,;)])`;
const NO_PLAIN_WORD = '(?![A-Za-z][a-z]*[.,;)]?(?:\\s|$))';

/** The first group of each is kept. */
const SECRETS = [
  /()-----BEGIN [A-Z ]+-----[\s\S]*?(?:-----END [A-Z ]+-----|$)/g,
  /(:\/\/)[^\s/]+(?=@)/g,
  /(\b(?:Bearer|Basic|Authorization: \w+) )(?![a-z]+\b)[\w+/.=~-]{7,}[\w=]/g,
  /()\b(?:[sr]k[-_]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|whsec_|hf_|AKIA|ASIA|AIza)[\w-]{12,}/g,
  /()\beyJ[\w-]{8,}\.[\w-]+\.[\w-]*/g,
  /([?&](?:key|sig|signature|code|auth)=)[^\s&`]+/gi,
  /((?:^|\s)(?:-u|--user)[ =]?[\w.@-]+:)[^\s`]+/g,
  /(\b(?:mysql\w*|sshpass|login)\b[^\n]{0,200}? -p ?)[^\s`]+/g,
  new RegExp(`(${NAME}\\w{0,30}["']? ?= ?|--[\\w-]{0,30}${NAME} )${VALUE}`, 'gi'),
  new RegExp(`(${NAME}\\w{0,30}["']?: ?)${VALUE}`, 'gi'),
  new RegExp(`(\\bpass(?:word|phrase) is )${VALUE}`, 'gi'),
  new RegExp(`(\\b(?:[Pp]assword|[Pp]assphrase|[Ss]ecret|[Tt]oken|API key)(?: is)? )${NO_PLAIN_WORD}${VALUE}`, 'g'),
];
const LONG_WORD = /[\w+/=-]{24,}/g;
const HOME = /(?<![\w.])(?:\/(?:home|Users)\/|[A-Z]:[\\/]Users[\\/])[^\s/\\`'"]+/g;

/** Takes out secrets, and what would name this machine or its user. Paths in the project become relative. */
export function scrubber(project: Pick<Project, 'env' | 'config'>, roots: readonly string[], home: string): Scrub {
  const known = projectRedactor(project);
  const longestFirst = roots.toSorted((a, b) => b.length - a.length);
  return (text) => {
    let rest = known.content(text);
    for (const root of longestFirst) rest = rest.replaceAll(`${root}/`, '').replace(wholePath(root), '.');
    if (home.length > 1) rest = rest.replace(wholePath(home), '~');
    for (const secret of SECRETS) rest = rest.replace(secret, `$1${HIDDEN}`);
    return rest.replace(HOME, '~').replace(LONG_WORD, (word) => (looksRandom(word) ? HIDDEN : word));
  };
}

function wholePath(path: string): RegExp {
  return new RegExp(`(?<![\\w.])${path.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}(?![\\w-])`, 'g');
}

/** Names and paths seldom switch between letters and digits, or between cases, as often as a key does. */
function looksRandom(word: string): boolean {
  const switches = word.match(/[a-z](?=\d)|\d(?=[a-z])/gi)?.length ?? 0;
  const humps = word.match(/[a-z](?=[A-Z])/g)?.length ?? 0;
  return switches >= 5 || (switches + humps) * 5 >= word.length;
}
