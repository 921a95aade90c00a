import { expect, test } from 'vitest';
import { audit } from '../../../src/rules/audit/audit.js';
import { run } from '../../../src/workflow/run/run.js';
import { wire } from '../../../src/workflow/step-commands.js';
import { coupling, exception, levels, NO_DEBUG, states } from '../../rules/audit/fixtures.js';
import { backlog, issue, pathOf } from '../run/backlog.js';

const PLAN = '## Integration Map\n\n### Files to Modify\n\n- `src/api.js` — the handler\n';
const HARD = coupling('H', 'src/*.js', ['docs/api.md']);
const project = (body, ...more) => backlog(issue(1, { body }), { 'src/api.js': 'a', 'docs/api.md': 'b' }, ...more);
const outcomeOf = async (box) => (await run(await box.open())).issues[0];
const auditOf = async (box) => audit(await box.open(), { issue: 'feat-1' });

test('an open hard gap keeps an issue from ready, even once wire has written it, until it is excepted', async () => {
  const box = project(PLAN, NO_DEBUG, coupling('S', 'src/', ['NEWS.md'], { tier: 'soft' }));
  expect((await outcomeOf(box)).result).toBe('ready');
  box.write(HARD);
  const { result, reason, headline, gaps } = await outcomeOf(box);
  expect([result, gaps]).toEqual(['not_ready', [expect.stringMatching(/docs\/api\.md.*hard coupling H/)]]);
  expect(reason).toBe(`${headline} ${gaps[0]}`);
  expect(box.read(pathOf(1))).toContain('Check `docs/api.md`');
  expect(await wire(await box.open(), { id: '1' })).toMatchObject({ changed: false, hard_gaps: gaps });
  expect(levels(await auditOf(box))).toEqual(['H error', 'S warning']);

  box.write(exception('E', 'H', { issue: 'FEAT-001' }));
  expect((await outcomeOf(box)).result).toBe('ready');
  expect(box.read(pathOf(1))).not.toContain('Check `docs/api.md`');
  expect(states(await auditOf(box))).toEqual({ H: 'excepted', S: 'violated', R: 'not_checkable' });
});

test.each([
  ['- `docs/api.md`\n', 'docs/api.md', true],
  ['- VERSION\n', 'VERSION', true],
  ['- `docs/`\n', 'docs/', true],
  ['\n### Documentation\n\n- `docs/api.md:3` — the table\n', 'docs/*.md', true],
  ['\n## Implementation Steps\n\n1. Update docs/api.md.\n', 'docs/api.md', true],
  ['- `src/b.js` — as `docs/api.md` says\n', 'docs/api.md', false],
  ['\n### Similar Patterns\n\n- `docs/api.md`\n', 'docs/api.md', false],
  ['\n## Out of Scope\n\n- `docs/api.md`\n', 'docs/api.md', false],
])('a plan that goes on %j closes the gap to %s: %s', async (more, target, closes) => {
  expect((await auditOf(project(PLAN + more, coupling('H', 'src/*.js', [target])))).ok).toBe(closes);
});

test('a coupling whose archetype fits the title is written, and opens no gap', async () => {
  const box = project(PLAN, coupling('H', 'jobs/*', ['crontab'], { archetype: 'job' }));
  expect((await outcomeOf(box)).result).toBe('ready');
  expect(box.read(pathOf(1))).toContain('Check `crontab`');
});
