import { field, pick, withDefault } from '../../base/input.js';
import { AUDIT_INPUT, audit } from '../../rules/index.js';
import { paging, takePage, withPage } from '../page.js';
import { defineTool } from '../tool.js';

const auditTool = defineTool({
  name: 'audit',
  title: 'Judge a change by the rules',
  description:
    'Judges a change by the active rules and couplings: the uncommitted work, unless one of staged, base and issue ' +
    'is given. ok is false when a finding blocks. It runs no command: a rule checked by one is not_checkable.',
  input: {
    ...pick(AUDIT_INPUT, 'staged', 'base', 'issue'),
    list: withDefault(
      field.oneOf(['findings', 'rules'], 'the findings, blocking first, or the state of each rule'),
      'findings',
    ),
    ...paging(),
  },
  async run({ staged, base, issue, list, ...at }, { project }) {
    // Models fill unused arguments with empty strings.
    const subject = { staged, base: base || undefined, issue: issue || undefined };
    const { findings, rules, ...verdict } = await audit(project, { ...subject, runCommands: false });
    const blockingFirst = findings.toSorted((a, b) => Number(b.level === 'error') - Number(a.level === 'error'));
    const states: Record<string, number> = {};
    for (const { state } of rules) states[state] = (states[state] ?? 0) + 1;
    return withPage({ ...verdict, rule_states: states, list }, takePage(list === 'rules' ? rules : blockingFirst, at));
  },
});

export const AUDIT_TOOLS = [auditTool];
