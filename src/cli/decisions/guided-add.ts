import { TiebreakError } from '../../base/errors.js';
import type { ListedEntry } from '../../decisions/index.js';
import {
  admitPattern,
  CHECK_KEYS,
  checkDate,
  type EntryType,
  type NewEntry,
  summarizeEntry,
} from '../../decisions/index.js';
import type { Project } from '../../project/project.js';
import { listEntries } from '../../recall/index.js';
import { commaList } from '../command.js';
import { agrees, Cancelled, optional, pick, required, search } from './form.js';

type Answers = Partial<NewEntry>;

/** Asks for what the flags left out. Undefined when the person backs out. */
export async function askForEntry(project: Project, flags: Answers): Promise<NewEntry | undefined> {
  const entries = await listEntries(project);
  try {
    const type = flags.type ?? (await pick('What do you want to record?', TYPES));
    const own = await ASK_BY_TYPE[type](flags, entries);
    const rationale = flags.rationale ?? (await optional('Why?'));
    const category = flags.category ?? (await askCategory(entries));
    const issue = flags.issue ?? (await optional('Which issue is it for?', 'FEAT-12'));
    const isWanted = await agrees(`Add this ${type}?`);
    return isWanted ? { ...flags, ...own, type, category, rationale, issue } : undefined;
  } catch (error) {
    if (error instanceof Cancelled) return undefined;
    throw error;
  }
}

const TYPES: [EntryType, string][] = [
  ['decision', 'A decision: what was chosen'],
  ['rule', 'A rule: what later work must do'],
  ['exception', 'An exception: where a rule is lifted'],
  ['coupling', 'A coupling: what changes together'],
];

const ASK_BY_TYPE: Record<EntryType, (flags: Answers, entries: readonly ListedEntry[]) => Promise<Answers>> = {
  decision: async (flags) => ({
    rule: flags.rule ?? (await required('What was chosen?')),
    alternativesRejected: flags.alternativesRejected ?? (await optional('What was rejected?')),
  }),
  rule: async (flags) => ({
    rule: flags.rule ?? (await required('What must later work do?')),
    enforcement:
      flags.enforcement ??
      (await pick('How strictly?', [
        ['advisory', 'Advisory: breaking it gives a warning'],
        ['required', 'Required: breaking it stops the commit'],
      ])),
    ...(CHECK_KEYS.every((key) => flags[key] === undefined) && (await askCheck(flags))),
  }),
  exception: async (flags, entries) => ({
    ruleRef: flags.ruleRef ?? (await askLifted(entries)),
    paths: flags.paths ?? splitList(await optional('For which paths?', 'src/cli, scripts/**')),
    expires: flags.expires ?? (await optional('Until when?', '2030-01-31', (typed) => checkDate('expires', typed))),
  }),
  coupling: async (flags) => ({
    ifChanged: flags.ifChanged ?? (await required('When which files change? Give one glob.')),
    thenCheck: flags.thenCheck ?? splitList(await required('What must change with them? Separate paths by commas.')),
    tier:
      flags.tier ??
      (await pick('And if it does not?', [
        ['soft', 'Soft: warn'],
        ['hard', 'Hard: stop the commit'],
        ['fyi', 'FYI: only note it'],
      ])),
  }),
};

async function askCheck(flags: Answers): Promise<Answers> {
  const kind = await pick('How is it checked?', [
    ['none', 'It cannot be checked by a program'],
    ['forbid', 'By a pattern that no added line may match'],
    ['require', 'By a pattern that each changed file must match'],
    ['checkCommand', 'By a shell command that must succeed'],
    ['forbidImport', 'By modules or folders that may not be imported'],
    ['forbidDependency', 'By packages that may not be added'],
    ['forbidCode', 'By a syntax pattern that no new code may match'],
    ['frozen', 'By paths that may not change'],
  ]);
  if (kind === 'none') return {};
  if (kind === 'frozen') return { frozen: true, paths: flags.paths ?? splitList(await required('Which paths?')) };
  const check = await ASK_BY_CHECK[kind]();
  return { ...check, paths: flags.paths ?? splitList(await optional('In which paths?', 'src, lib/**/*.ts')) };
}

const ASK_BY_CHECK = {
  forbid: async () => ({ forbid: await required('Which regular expression?', admitPattern) }),
  require: async () => ({
    require: await required('Which regular expression?', (text) => admitPattern(text, 'require')),
  }),
  checkCommand: async () => ({ checkCommand: await required('Which command?') }),
  forbidImport: async () => ({ forbidImport: splitList(await required('Which modules or folders?')) }),
  forbidDependency: async () => ({ forbidDependency: splitList(await required('Which packages? * is any new one.')) }),
  forbidCode: async () => ({
    forbidCode: await required('Which pattern? Such as eval($$$)'),
    example: await required('Give a line of code that it must match.'),
  }),
};

async function askLifted(entries: readonly ListedEntry[]): Promise<string> {
  const binding = entries.filter(({ type, status }) => status === 'active' && type !== 'exception');
  const rules = binding.filter(({ type }) => type !== 'decision');
  const offered = (rules.length > 0 ? rules : binding).toReversed();
  if (offered.length === 0) throw new TiebreakError('the log has no active entry to make an exception to');
  return search(
    'To which rule? Type to search.',
    offered.map((entry) => [entry.id, `${entry.id}  ${summarizeEntry(entry)}`]),
  );
}

async function askCategory(entries: readonly ListedEntry[]): Promise<string> {
  const recent = [...new Set(entries.map(({ category }) => category).toReversed())].filter(Boolean).slice(0, 4);
  return required(`Which category? Such as ${recent.join(', ') || 'architecture, testing, style'}`);
}

function splitList(typed: string | undefined): string[] | undefined {
  return typed === undefined ? undefined : commaList(typed);
}
