import { UsageError } from '../../base/errors.js';
import { field, optional } from '../../base/input.js';
import {
  decisionHealth,
  type Health,
  QUESTION_INPUT,
  searchDecisions,
  whyPath,
  whyQuestion,
} from '../../recall/index.js';
import { paging, rankedPage, takePage, withPage } from '../page.js';
import { defineTool, pathInside } from '../tool.js';

const why = defineTool({
  name: 'why',
  title: 'Ask why',
  description:
    'With question: what the log of decisions says, with quotes, lineage and outcome. With path: the decisions, ' +
    'rules and couplings that govern that file or folder. With both: the question, about that path. ' +
    'When grounded is false the log does not know: say so, and do not present the nearest items as its answer.',
  reachesOut: true,
  input: {
    question: optional(QUESTION_INPUT.query),
    path: field.text("a file or folder, from the project's root"),
    ...paging(5),
  },
  async run({ question = '', path = '', ...at }, { project }) {
    const targets = path.trim() === '' ? [] : [pathInside(project, path)];
    if (question.trim() !== '') {
      return rankedPage(at, (limit) => whyQuestion(project, { query: question, targets, limit }));
    }
    if (targets[0] === undefined) {
      throw new UsageError('give a question, a path or both', { remedy: 'For the whole log, call decision_health.' });
    }
    const { results, ...answer } = await whyPath(project, { path: targets[0] });
    return withPage({ kind: 'path', ...answer }, takePage(results, at));
  },
});

const search = defineTool({
  name: 'search_decisions',
  title: 'Search the log',
  description:
    'Ranks the entries of the log by some words, best first, with the passages that match. ' +
    'It also finds proposed and retired entries: only those whose status is active bind.',
  reachesOut: true,
  input: { query: { ...QUESTION_INPUT.query, help: 'the words to rank by' }, ...paging(10) },
  run: ({ query, ...at }, { project }) => rankedPage(at, (limit) => searchDecisions(project, { query, limit })),
});

const SECTIONS = {
  stale: (health) => health.stale,
  unscoped: (health) => health.unscoped,
  proposals: (health) => health.proposals,
  provisional: (health) => health.provisional,
  conflicts: (health) => health.conflicts,
  reverted: (health) => health.reverted,
  ungoverned_hotspots: (health) => health.ungoverned_hotspots,
  rules_without_check: (health) => health.rules_without_check,
  expired_exceptions: (health) => health.expired_exceptions,
  unresolved_evidence: (health) => health.unresolved_evidence,
  missing_issues: (health) => health.missing_issues,
  due_outcome: (health) => health.due_outcome,
  outcomes_by_category: (health) => health.outcomes.by_category,
  outcomes_by_decider: (health) => health.outcomes.by_decider,
} satisfies Record<string, (health: Health) => readonly object[]>;

const health = defineTool({
  name: 'decision_health',
  title: "The log's health",
  description:
    'Counts what in the log needs attention, such as stale entries, conflicts and rules with no check. ' +
    'With section, it lists the items behind one count.',
  input: {
    section: field.oneOf(Object.keys(SECTIONS) as (keyof typeof SECTIONS)[], 'the count whose items to list'),
    ...paging(),
  },
  async run({ section, ...at }, { project }) {
    const report = await decisionHealth(project);
    if (section) return withPage({ section, history: report.history }, takePage(SECTIONS[section](report), at));
    const sections = Object.entries(SECTIONS).map(([key, itemsOf]) => [key, itemsOf(report).length]);
    return { counts: report.counts, history: report.history, sections: Object.fromEntries(sections) };
  },
});

export const RECALL_TOOLS = [why, search, health];
