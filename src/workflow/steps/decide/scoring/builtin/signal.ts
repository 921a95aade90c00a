import { shortened } from '../../../../../issues/index.js';
import type { Scores } from '../scorecard.js';

/** One piece of evidence for or against an option. */
export interface Signal {
  readonly label: string;
  readonly points: Partial<Scores>;
  readonly evidence: string;
  /** Only a firm signal can carry a choice. The rest order the options for a person. */
  readonly firm?: boolean;
}

export function quoted(text: string): string {
  return `"${shortened(text, 140)}"`;
}
