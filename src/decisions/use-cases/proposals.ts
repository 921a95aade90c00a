import type { Evidence } from '../../formats/generated/entry.js';
import type { Project } from '../../project/project.js';
import { hashEntry } from '../change-entry.js';
import { type Entry, type EntryType, summarizeEntry } from '../entry.js';
import { supersededIds } from '../links.js';
import { readLog } from '../read-log.js';
import { getStatus } from '../status.js';

/** An entry that binds nothing until a person confirms it. */
export interface Proposal {
  readonly id: string;
  /** Of this version of the entry. */
  readonly hash: string;
  readonly type: EntryType;
  readonly title: string;
  readonly statement: string;
  readonly rationale: string;
  readonly source: string | null;
  readonly confidence: number | null;
  readonly files: readonly string[];
  readonly evidence: readonly Evidence[];
  /** The entries that confirming it would retire. */
  readonly supersedes: readonly string[];
  /** What would then be enforced. */
  readonly enforcement?: Entry['enforcement'];
  readonly check?: Entry['check'];
}

/** Best first. One without a confidence was proposed on purpose, and comes before what was mined. */
export async function listProposals(project: Project): Promise<Proposal[]> {
  const log = await readLog(project);
  return log.entries
    .filter((entry) => entry.status === 'proposed' && getStatus(log, entry) === 'proposed')
    .sort((one, other) => (other.confidence ?? 1) - (one.confidence ?? 1))
    .map(toProposal);
}

function toProposal(entry: Entry): Proposal {
  const {
    id,
    type,
    rationale,
    source = null,
    confidence = null,
    files = [],
    evidence = [],
    enforcement,
    check,
  } = entry;
  const statement = summarizeEntry(entry);
  return {
    ...{ id, type, title: entry.title || statement, statement, rationale, source, confidence, files, evidence },
    hash: hashEntry(entry),
    supersedes: [...supersededIds(entry)],
    ...(enforcement && { enforcement }),
    ...(check && { check }),
  };
}
