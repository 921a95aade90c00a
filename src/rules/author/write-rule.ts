// `decisions add`, `amend` and `promote`, with what a rule's check needs before it is written: it is derived or drafted
// where none is given, proved on its example, and tried on the repository.
import { TiebreakError, UsageError } from '../../base/errors.js';
import { field, type Input } from '../../base/input.js';
import {
  type AmendInput,
  addToLog,
  admitPattern,
  amendEntry,
  CHECK_KINDS,
  type ChangeReport,
  type Check,
  canonicalJson,
  type Draft,
  type Effects,
  type Entry,
  formatCheck,
  type NewEntry,
  type PromoteInput,
  promoteDecision,
  requireWholeCheck,
  type VetRule,
} from '../../decisions/index.js';
import type { Project } from '../../project/project.js';
import type { Preview } from './preview.js';

export const DRAFT_FIELDS = {
  draftCheck: field.boolean('have a model draft a syntax pattern, for you to confirm', { conflicts: 'forbidCode' }),
  host: field.text('the host that drafts it', { takes: 'name' }),
};
export const DERIVE_FIELDS = {
  noCheck: field.boolean('do not derive a check from the words or the rejected options'),
  ...DRAFT_FIELDS,
};
type Wishes = Input<typeof DERIVE_FIELDS>;

export interface NewCheck {
  readonly origin: 'given' | 'derived' | 'drafted';
  /** The flags that would set it. */
  readonly flags: string;
  readonly preview: Preview | null;
}

/** Shows a new check before it is written. Undefined where nobody can be asked. */
export type Confirm = (check: NewCheck) => Promise<boolean | undefined>;

type WithCheck<T> = T & { readonly new_check?: NewCheck };

export function addWithCheck(
  project: Project,
  input: NewEntry & Wishes,
  confirm?: Confirm,
): Promise<WithCheck<Entry & Effects>> {
  const { noCheck, draftCheck, host, ...entry } = input;
  if (draftCheck && entry.type !== 'rule') throw new UsageError((name) => `${name('draftCheck')} is for type rule`);
  return write(project, input, confirm, {
    store: (vet) => addToLog(project, entry, vet),
    derive: async ({ rule = '' }) => ({ check: (await import('./derive.js')).deriveFromWording(rule) }),
  });
}

export function amendWithCheck(
  project: Project,
  input: AmendInput & Wishes,
  confirm?: Confirm,
): Promise<WithCheck<ChangeReport>> {
  const { draftCheck, host, ...change } = input;
  return write(project, input, confirm, { store: (vet) => amendEntry(project, change, vet, draftCheck) });
}

export function promoteWithCheck(
  project: Project,
  input: PromoteInput & Wishes,
  confirm?: Confirm,
): Promise<WithCheck<ChangeReport>> {
  const { noCheck, draftCheck, host, ...change } = input;
  return write(project, input, confirm, {
    store: (vet) => promoteDecision(project, change, vet),
    async derive({ rule = '' }, decision) {
      if (!decision) return {};
      const { listRuledOut, readAnswer } = await import('../answers.js');
      const { deriveFromWording, forbidPackages, wordRule } = await import('./derive.js');
      const answer = await readAnswer(project, decision);
      const ruledOut = listRuledOut(project, answer);
      const check = forbidPackages(ruledOut) ?? deriveFromWording(rule);
      return { rule: input.rule === undefined ? wordRule(answer, ruledOut) : undefined, check };
    },
  });
}

interface Writer<T> {
  store(vet: VetRule): Promise<T>;
  derive?(rule: Draft, before?: Entry): Promise<{ rule?: string; check?: Check }>;
}

async function write<T>(
  project: Project,
  wishes: Wishes,
  confirm: Confirm | undefined,
  writer: Writer<T>,
): Promise<WithCheck<T>> {
  let added: NewCheck | undefined;
  const stored = await writer.store(async (rule, before) => {
    const derived = (await writer.derive?.(rule, before)) ?? {};
    const words = derived.rule === undefined ? {} : { rule: derived.rule };
    const { origin, check } = await chooseCheck(project, { ...rule, ...words }, derived.check, wishes);
    if (!check || canonicalJson(check) === canonicalJson(before?.check ?? {})) return words;
    await requireSoundCheck(check);
    added = { origin, flags: formatCheck(check), preview: await tryPreview(project, check) };
    const isWanted = await confirm?.(added);
    if (isWanted === false) throw new TiebreakError('the check was declined, so nothing was written');
    if (origin === 'drafted' && !isWanted) {
      throw new TiebreakError('a drafted pattern needs a person to confirm it, so nothing was written', {
        remedy: (name) => `To accept it, give ${added?.flags} in place of ${name('draftCheck')}.`,
      });
    }
    return origin === 'given' ? words : { ...words, check };
  });
  return { ...stored, ...(added && { new_check: added }) };
}

async function chooseCheck(
  project: Project,
  rule: Draft,
  derived: Check | undefined,
  { noCheck, draftCheck, host }: Wishes,
): Promise<{ origin: NewCheck['origin']; check: Check | undefined }> {
  const { check } = rule;
  if (draftCheck) {
    const { draftPattern } = await import('./draft.js');
    return { origin: 'drafted', check: { ...check, ...(await draftPattern(project, rule, host)) } };
  }
  if (noCheck || !derived || CHECK_KINDS.some((kind) => check?.[kind] !== undefined)) return { origin: 'given', check };
  // A package that is banned in one folder may be needed in another, so its manifest stays free.
  const { forbid_dependency: _dependencies, ...imports } = derived;
  return { origin: 'derived', check: { ...(check?.paths && derived.forbid_import ? imports : derived), ...check } };
}

async function requireSoundCheck(check: Check): Promise<void> {
  requireWholeCheck(check);
  const { forbid_code: pattern, example = '' } = check;
  for (const key of ['forbid', 'require'] as const) if (check[key] !== undefined) admitPattern(check[key], key);
  if (pattern === undefined) return;
  const { compilePattern } = await import('../../formats/code/patterns.js');
  const { fitsAnyLanguage } = await import('../audit/code-check.js');
  if (await fitsAnyLanguage(compilePattern(pattern, example))) return;
  throw new TiebreakError(`the pattern ${pattern} does not match its example in any language`, {
    remedy:
      'The example must be valid code. In the pattern, $A stands for one node and $$$ for any number. Put both in single quotes, or the shell takes the $.',
  });
}

/** A repository that cannot be read now, say in the middle of a merge, does not keep a rule from being written. */
async function tryPreview(project: Project, check: Check): Promise<Preview | null> {
  try {
    return (await (await import('./preview.js')).previewCheck(project, check)) ?? null;
  } catch (error) {
    if (!(error instanceof TiebreakError)) throw error;
    project.warn({ ...error.diagnostic, message: `the new check was not tried: ${error.message}` });
    return null;
  }
}
