import type { Diagnostic } from '../../base/diagnostics.js';
import { TiebreakError } from '../../base/errors.js';

/** An error makes some command fail or leaves work undone for good. A warning is only worth a look. */
export interface Finding extends Diagnostic {
  readonly level: 'error' | 'warning';
}

export interface Examination {
  /** What was seen, in a few words. */
  readonly summary: string;
  readonly findings: readonly Finding[];
}

export interface Check extends Examination {
  readonly name: string;
  readonly status: 'ok' | 'skipped' | Finding['level'];
}

export const asError = (diagnostic: Diagnostic): Finding => ({ level: 'error', ...diagnostic });
export const asWarning = (diagnostic: Diagnostic): Finding => ({ level: 'warning', ...diagnostic });

/** Trouble that ends one examination becomes its finding, and the others go on. */
export async function runCheck(name: string, examine: () => Examination | Promise<Examination>): Promise<Check> {
  try {
    const { summary, findings } = await examine();
    const status = findings.some(({ level }) => level === 'error') ? 'error' : (findings[0]?.level ?? 'ok');
    return { name, status, summary, findings };
  } catch (error) {
    if (!(error instanceof TiebreakError)) throw error;
    return { name, status: 'error', summary: 'cannot be used', findings: [asError(error.diagnostic)] };
  }
}

export function skipped(name: string, reason: string): Check {
  return { name, status: 'skipped', summary: reason, findings: [] };
}
