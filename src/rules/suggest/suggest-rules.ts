import { activeEntries, readLog, summarizeEntry } from '../../decisions/index.js';
import { shellLine } from '../../formats/shell.js';
import type { Project } from '../../project/project.js';
import { type Cluster, findClusters } from './clusters.js';

export interface Suggestion {
  /** The decision to promote. */
  readonly id: string;
  readonly rule: string;
  /** Three or more occasions led to it. */
  readonly high_signal: boolean;
  readonly score: number;
  readonly categories: readonly string[];
  readonly terms: readonly string[];
  readonly members: readonly { id: string; rule: string; issue: string | null }[];
  readonly command: string;
}

export interface Suggestions {
  /** How many active decisions the log has. */
  readonly decisions: number;
  readonly suggestions: readonly Suggestion[];
}

interface SuggestInput {
  /** The `--config` that led to the project, which a pasted command needs too. */
  readonly config?: string;
}

export const FEWEST_DECISIONS = 3;

/** Choices that were made again and again, and that no rule covers yet. The strongest comes first. */
export async function suggestRules(project: Project, { config }: SuggestInput = {}): Promise<Suggestions> {
  const active = activeEntries(await readLog(project));
  const decisions = active.filter(({ type }) => type === 'decision').length;
  const clusters = decisions < FEWEST_DECISIONS ? [] : findClusters(active);
  return { decisions, suggestions: clusters.map((cluster) => suggestionOf(cluster, config)) };
}

function suggestionOf({ lead, members, terms, score }: Cluster, config?: string): Suggestion {
  const words = [...(config ? ['--config', config] : []), ...(lead.id.startsWith('-') ? ['--'] : []), lead.id];
  return {
    id: lead.id,
    rule: summarizeEntry(lead),
    high_signal: members.length >= 3,
    score: Number(score.toFixed(2)),
    categories: [...new Set(members.map(({ category }) => category))].filter((category) => category !== ''),
    terms,
    members: members.map((entry) => ({ id: entry.id, rule: summarizeEntry(entry), issue: entry.issue ?? null })),
    command: `tiebreak decisions promote ${shellLine(words)}`,
  };
}
