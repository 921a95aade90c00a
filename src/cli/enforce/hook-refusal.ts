import type { HookVerdict } from '../../agent-hooks/index.js';
import { oneLine } from '../../formats/text.js';
import { explainFinding, type Finding } from '../../rules/index.js';
import { faultLine } from './fault-lines.js';

const MOST_SHOWN = 20;

/** What the agent's model reads when its edit is blocked. */
export function formatRefusal({ faults, findings }: HookVerdict, unattended = Boolean(process.env.LL_STEP)): string {
  const more = faults.length + findings.length - MOST_SHOWN;
  // In a step of a run, there is nobody to ask.
  const wayOut = unattended ? 'stop and say why in your reply' : 'ask the user';
  const remedy =
    faults.length > 0
      ? 'Change the log with `tiebreak decisions`; see its --help.'
      : `Write it another way. If the rule cannot be kept, ${wayOut}: only a person may grant an exception.`;
  return [
    ...faults.slice(0, MOST_SHOWN).map(faultLine),
    ...findings.slice(0, MOST_SHOWN).flatMap(formatFinding),
    ...(more > 0 ? [`and ${more} more`] : []),
    `Tiebreak blocked this edit. ${remedy}`,
  ].join('\n');
}

/** A rule is explained once, below its last line. The command that would lift it is not for an agent. */
function formatFinding(finding: Finding, index: number, shown: readonly Finding[]): string[] {
  const { entry, path, line, detail } = finding;
  const explanation = shown[index + 1]?.entry === entry ? [] : explainFinding({ ...finding, exception_command: null });
  return [`ERROR: ${oneLine(path ?? '.')}:${line}: ${detail}`, ...explanation.map((text) => `  ${text}`)];
}
