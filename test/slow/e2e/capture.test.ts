import { expect, test } from 'vitest';
import { captureDecisions } from '../../../src/capture/reconcile/capture.js';
import { addEntry } from '../../../src/decisions/add-entry.js';
import { readSoundLog } from '../../../src/decisions/read-log.js';
import { runReport } from '../../../src/workflow/run/report.js';
import { reportMarkdown } from '../../../src/workflow/run/report-markdown.js';
import { run } from '../../../src/workflow/run/run.js';
import { agentProject, DILIGENT } from '../../support/agent-project.js';

const ISSUE = '---\nstatus: open\n---\n\n# Mend the till\n\n## Summary\n\n> **Selected:** Redis because keys expire\n';

test.each([
  [{}, ['captured', 'captured']],
  [{ capture_on_completion: false }, []],
])('with %j, a run that lands two issues leaves %j', async (decisions, sources) => {
  const box = agentProject(
    { '.issues/bugs/P1-BUG-001-a.md': ISSUE, '.issues/bugs/P2-BUG-002-b.md': ISSUE },
    { config: { decisions, commands: { confidence_gate: { enabled: false } } } },
  );
  const project = await box.open();
  expect((await run(project)).issues.map(({ result }) => result)).toEqual(['done', 'done']);
  expect((await readSoundLog(project)).entries.map(({ source }) => source)).toEqual(sources);
  expect(box.git('status', '--porcelain')).toBe('');
});

test.each([true, false])('a decision that is committed (%s) is captured by the landing', async (isCommitted) => {
  const box = agentProject(
    { '.issues/bugs/P1-BUG-001-a.md': ISSUE },
    { config: { commands: { confidence_gate: { enabled: false } } } },
  );
  const project = await box.open();
  await addEntry(project, {
    type: 'decision',
    category: 'architecture',
    issue: 'BUG-001',
    rule: 'Redis',
    rationale: 'Keys expire',
  });
  if (isCommitted) box.commit();
  const before = box.git('status', '--porcelain');
  expect((await run(project)).issues).toMatchObject([{ result: 'done' }]);
  expect(box.git('status', '--porcelain')).toBe(before);
  expect(box.git('show').includes('"reconciliation"')).toBe(isCommitted);
  expect((await captureDecisions(project, { target: 'BUG-001' })).captured).toHaveLength(isCommitted ? 0 : 1);
});

test('a supersession lands as a proposal, and the report shows it and the deviation', async () => {
  const box = agentProject(
    { '.issues/bugs/P1-BUG-001-a.md': ISSUE },
    {
      agent: `${DILIGENT}\necho 'new Redis();' > store.js`,
      config: { commands: { confidence_gate: { enabled: false } } },
    },
  );
  const project = await box.open();
  const base = { type: 'decision', category: 'architecture', rationale: 'Keys expire' };
  await addEntry(project, { ...base, id: 'OLD', rule: 'Use Memcached' });
  await addEntry(project, {
    ...base,
    issue: 'BUG-001',
    rule: 'Redis',
    alternatives_rejected: 'Memcached',
    files: ['src/till.js'],
  });
  box.commit();
  expect((await run(project)).issues).toMatchObject([{ result: 'done' }]);
  expect(box.git('status', '--porcelain')).toBe('');
  const report = reportMarkdown(await runReport(project));
  expect(report).toContain('It reverses `OLD`');
  expect(report).toMatch(/DEVIATION.*till/);
  expect((await captureDecisions(project, { target: 'BUG-001' })).captured).toEqual([]);
});
