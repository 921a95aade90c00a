import { formatDiagnostic } from '../../base/diagnostics.js';
import { compactLog, syncRules } from '../../decisions/index.js';
import { oneLine } from '../../formats/text.js';
import { audit as auditChanges, suggestRules as findSuggestions, verify as verifyLog } from '../../rules/index.js';
import { type Step, yesIf } from './step.js';

export const verify: Step<'verify'> = async (args, { project }) => {
  const { ok, entries, errors, warnings } = await verifyLog(project, args);
  const faults = [...errors, ...warnings].map((fault) => `${fault.level}: ${oneLine(formatDiagnostic(fault))}`);
  return {
    verdict: yesIf(ok),
    output: [...faults, `entries: ${entries}, errors: ${errors.length}`].join('\n'),
    data: { entries, errors: errors.length },
  };
};

export const audit: Step<'audit'> = async (args, { project }) => {
  // A loop file can run any command as it is, so the base revision's own checks need no more trust.
  const { ok, judged, findings } = await auditChanges(project, { ...args, runCommands: true });
  const lines = findings.map(
    ({ level, path, line, message }) =>
      `${level}: ${formatDiagnostic({ path: path ?? undefined, line: line ?? undefined, message })}`,
  );
  return {
    verdict: yesIf(ok),
    output: [...lines, `findings in ${judged}: ${findings.length}`].join('\n'),
    data: { findings: findings.length },
  };
};

export const compact: Step<'compact'> = async ({ dry_run }, { project }) => {
  const { changed, folded, kept, entries, path } = await compactLog(project, { dryRun: dry_run });
  return {
    verdict: yesIf(changed),
    output: `fragments folded into ${path}: ${folded.length}, kept: ${kept.length}`,
    data: { folded: folded.length, entries },
  };
};

export const suggestRules: Step<'suggest-rules'> = async (_args, { project }) => {
  const { suggestions } = await findSuggestions(project);
  const lines = suggestions.map(
    ({ rule, members, command }) => `${oneLine(rule)} (${members.length} times)\n  ${command}`,
  );
  return {
    verdict: yesIf(suggestions.length > 0),
    output: lines.join('\n') || 'No repeated choice lacks a rule.',
    data: { suggestions: suggestions.length },
  };
};

export const sync: Step<'sync'> = async ({ dry_run }, { project }) => {
  const { files, rules } = await syncRules(project, { check: dry_run });
  const stale = files.filter(({ changed }) => changed).map(({ path }) => path);
  return {
    verdict: yesIf(stale.length > 0),
    output:
      stale.length > 0 ? `${dry_run ? 'out of date' : 'updated'}: ${stale.join(', ')}` : 'The rules are up to date.',
    data: { rules: rules.length },
  };
};
