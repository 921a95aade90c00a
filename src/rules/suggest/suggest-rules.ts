import { activeEntries, type Entry, readLog, summarizeEntry } from '../../decisions/index.js';
import { shellLine } from '../../formats/shell.js';
import type { Project } from '../../project/project.js';
import { buildProfiles, type Profile, similarity, spellings } from './terms.js';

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

/** Decisions that say much the same. */
interface Cluster {
  /** The one that the others are most like. */
  readonly lead: Entry;
  /** The lead first, then by likeness to it. */
  readonly members: readonly Entry[];
  /** What the statement of every member holds, most distinctive first. */
  readonly terms: readonly string[];
  /** The sum of the other members' likeness to the lead. */
  readonly score: number;
}

interface Group {
  readonly lead: Profile;
  readonly others: readonly Neighbour[];
  readonly shared: readonly string[];
  readonly score: number;
}

const MOST_MEMBERS = 8;
/** The likeness that counts without a third decision, or a second shared term, to back it. */
const CLOSE = 0.3;

const ONE_OFF =
  /^[\s*_`"']*(?:option\s+(?:[a-z]|\d+)(?![a-z\d])|no-go\b|captured:|(?:close|cancel|defer) (?:as|the issue)\b)/i;
const ISSUE = String.raw`\b(?:BUG|FEAT|ENH|EPIC)-\d`;
// It opens with an issue, as in "Defer FEAT-12", or lists issues, or speaks of its own.
const ABOUT_AN_ISSUE = new RegExp(
  `^(?:\\S+ ){0,2}${ISSUE}|${ISSUE}.{0,40}${ISSUE}|\\bthis (?:issue|epic|child)\\b`,
  'i',
);

interface Neighbour {
  readonly profile: Profile;
  readonly score: number;
}

const ALIKE = 0.15;
// These two bound the comparisons for one entry, whatever the size of the log.
const TERMS_TRIED = 4;
const TRIED_PER_TERM = 8;

/** Choices that were made again and again, and that no rule covers yet. The strongest comes first. */
export async function suggestRules(project: Project, { config }: SuggestInput = {}): Promise<Suggestions> {
  const active = activeEntries(await readLog(project));
  const decisions = active.filter(({ type }) => type === 'decision').length;
  const clusters = decisions < FEWEST_DECISIONS ? [] : findClusters(active);
  return { decisions, suggestions: clusters.map((cluster) => toSuggestion(cluster, config)) };
}

function toSuggestion({ lead, members, terms, score }: Cluster, config?: string): Suggestion {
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

/** The clusters among active entries, strongest first. No decision is in two. */
export function findClusters(active: readonly Entry[]): Cluster[] {
  const profiles = buildProfiles(
    active.filter((entry) => entry.type === 'rule' || (entry.type === 'decision' && mayBecomeRule(entry))),
  );
  const rules = profiles.filter(({ entry }) => entry.type === 'rule');
  const decisions = profiles.filter(({ entry }) => entry.type === 'decision');
  const [rulesLike, decisionsLike] = [neighbourSearch(rules), neighbourSearch(decisions)];
  const taken = new Set(decisions.filter((profile) => rulesLike(profile).some((rule) => isPair(profile, rule))));
  // A promoted rule covers the cluster that it would lead, so a promotion ends the suggestion that led to it.
  for (const rule of rules.filter(({ entry }) => entry.history?.some(({ action }) => action === 'promote'))) {
    for (const { profile } of gather(rule, decisionsLike(rule))?.others ?? []) taken.add(profile);
  }

  const untaken = (lead: Profile): Neighbour[] =>
    taken.has(lead) ? [] : decisionsLike(lead).filter(({ profile }) => !taken.has(profile));
  const groups: Group[] = [];
  for (const { lead } of decisions.flatMap((lead) => gather(lead, untaken(lead)) ?? []).sort(strongestFirst)) {
    const neighbours = untaken(lead);
    const group = gather(lead, neighbours);
    if (!group) continue;
    groups.push(group);
    // What is close to the lead but found no place would only repeat this cluster.
    const close = neighbours.filter((neighbour) => isPair(lead, neighbour));
    for (const { profile } of [{ profile: lead }, ...group.others, ...close]) taken.add(profile);
  }
  return groups.sort(strongestFirst).map(({ lead: { entry }, others, shared, score }) => ({
    lead: entry,
    members: [entry, ...others.map(({ profile }) => profile.entry)],
    terms: spellings(entry, shared),
    score,
  }));
}

/** Both members of a pair score the same, and the shorter statement makes the better rule. */
function strongestFirst(one: Group, other: Group): number {
  const length = ({ lead }: Group): number => summarizeEntry(lead.entry).length;
  return Math.round(other.score * 1e6) - Math.round(one.score * 1e6) || length(one) - length(other);
}

/** Adds neighbours, closest first and one to an issue, for as long as all members have terms in common. */
function gather(lead: Profile, neighbours: readonly Neighbour[]): Group | undefined {
  const occasions = new Set([identifyOccasion(lead.entry)]);
  const others: Neighbour[] = [];
  let shared = lead.terms;
  for (const neighbour of neighbours) {
    const { entry, terms } = neighbour.profile;
    const left = shared.filter((term) => terms.includes(term));
    if (left.length < (neighbour.score >= CLOSE ? 1 : 2) || occasions.has(identifyOccasion(entry))) continue;
    occasions.add(identifyOccasion(entry));
    shared = left;
    if (others.push(neighbour) === MOST_MEMBERS - 1) break;
  }
  if (others.length < 2 && !others.some((other) => isPair(lead, other))) return undefined;
  return { lead, others, shared, score: others.reduce((sum, { score }) => sum + score, 0) };
}

/** Two entries can share one word by chance. */
function isPair({ terms }: Profile, { profile, score }: Neighbour): boolean {
  return score >= CLOSE && terms.filter((term) => profile.terms.includes(term)).length > 1;
}

/** A decision that could stand as a rule: it held up, and is more than a pick or a verdict on one issue. */
function mayBecomeRule(entry: Entry): boolean {
  const statement = summarizeEntry(entry);
  const failed = entry.outcome?.result === 'reversed' || entry.outcome?.result === 'did_not_work';
  return statement !== '' && !failed && !ONE_OFF.test(statement) && !ABOUT_AN_ISSUE.test(statement);
}

/** Decisions of one issue are one occasion, however alike they read. */
function identifyOccasion({ id, issue, source_issue_id }: Entry): string {
  return (issue || source_issue_id)?.toUpperCase().replace(/-0+(?=\d)/, '-') ?? `entry ${id}`;
}

/** Indexes `among` by terms, and gives a search for those that are like a profile, closest first. */
export function neighbourSearch(among: readonly Profile[]): (profile: Profile) => Neighbour[] {
  const holders = new Map<string, Profile[]>();
  for (const profile of among) {
    for (const term of profile.terms) {
      const list = holders.get(term);
      if (list) list.push(profile);
      else holders.set(term, [profile]);
    }
  }
  return (profile) => {
    const lists = profile.terms.map((term) => holders.get(term) ?? []);
    const withOthers = lists.filter((list) => list.length > (list[0] === profile ? 1 : 0));
    const tried = new Set(withOthers.slice(0, TERMS_TRIED).flatMap((list) => list.slice(0, TRIED_PER_TERM)));
    tried.delete(profile);
    return [...tried]
      .map((other) => ({ profile: other, score: similarity(profile, other) }))
      .filter(({ score }) => score >= ALIKE)
      .sort((one, other) => other.score - one.score);
  };
}
