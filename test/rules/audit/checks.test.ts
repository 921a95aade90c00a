import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { exception, levels, NO_DEBUG, places, repository, rule, states } from './fixtures.js';

test('require reads whole changed files; an advisory rule warns; a rule with no check never passes', async () => {
  const box = repository({
    ...rule('R', { require: '^// Licence$', paths: ['*.js'] }, { enforcement: 'advisory' }),
    ...rule('words'),
    ...rule('proposed', { forbid: '.' }, { status: 'proposed' }),
    'src/has.js': 'a\r\n// Licence\r\n',
    'src/untouched.js': 'b',
  });
  box.write({ 'src/has.js': 'c\r\n// Licence\r\n', 'src/lacks.js': 'd', 'notes.md': 'e' });
  const report = await box.audit();
  expect([report.ok, levels(report), places(report)]).toEqual([true, ['R warning'], ['src/lacks.js:1']]);
  expect(states(report)).toEqual({ R: 'violated', words: 'not_checkable' });
});

test('a pattern that runs away or is invalid is broken and blocks, and the others are still judged', async () => {
  const box = repository({
    ...NO_DEBUG,
    ...rule('slow', { forbid: '^(a+)+$' }, { enforcement: 'advisory' }),
    ...rule('typo', { require: '(', paths: ['elsewhere/'] }),
  });
  box.write({ 'a.js': `${'a'.repeat(80)}!` });
  const report = await box.audit();
  expect([report.ok, states(report)]).toEqual([false, { R: 'passed', slow: 'broken', typo: 'broken' }]);
  expect(report.findings.find(({ entry }) => entry === 'slow').detail).toContain('^(a+)+$ timed out');
});

test('an exception holds for its paths or issue, through the day that it expires', async () => {
  const box = repository({
    ...NO_DEBUG,
    ...exception('paths', 'R', { paths: ['old/'], expires: '2030-05-01' }),
    ...exception('issue', 'R', { issue: 'FEAT-007' }),
    ...exception('unbounded', 'R'),
    ...exception('dismissed', 'R', { paths: ['**'], status: 'dismissed' }),
  });
  box.write({ 'old/a.js': 'debug()', 'new/a.js': 'debug(1)' });
  const at = (time, env = {}) => box.audit({ open: { env, clock: { now: () => new Date(time) } } });
  expect(places(await at('2030-05-01T23:59Z'))).toEqual(['new/a.js:1']);
  const late = await at('2030-05-02T00:00Z', { LL_ISSUE_ID: 'FEAT-70' });
  expect(late.findings.find(({ path }) => path === 'old/a.js').message).toContain('expired on 2030-05-01');
  expect(states(await at('2031-01-01', { LL_ISSUE_ID: 'feat-7' }))).toEqual({ R: 'excepted' });
  box.git('switch', '-qc', 'feat-007-utf-8');
  expect(states(await at('2031-01-01'))).toEqual({ R: 'excepted' });
});

test('a command runs only once the base revision has it, and only when its paths change', async () => {
  const check = { command: 'touch .git/ran; echo too slow; exit 4', paths: ['src/'] };
  const box = repository({});
  box.stage({ ...rule('C', check), 'src/a.js': 'a' });
  expect(states(await box.audit({ staged: true }))).toEqual({ C: 'not_checkable' });
  box.commit();
  expect(states(await box.audit({ base: 'HEAD~1' }))).toEqual({ C: 'not_checkable' });
  expect(states(await box.audit())).toEqual({ C: 'passed' });
  box.write({ 'src/a.js': 'b' });
  expect(states(await box.audit({ runCommands: false }))).toEqual({ C: 'not_checkable' });
  expect(existsSync(box.path('.git/ran'))).toBe(false);
  expect((await box.audit()).findings).toMatchObject([{ level: 'error', output: 'too slow' }]);

  box.write(rule('C', { command: 'touch .git/altered' }));
  await box.audit();
  expect(existsSync(box.path('.git/altered'))).toBe(false);
});

test('a command that overruns is broken, and success on other files than those staged is no pass', async () => {
  const box = repository({
    '.ll/ll-config.json': { decisions: { check_timeout_seconds: 0.5 } },
    ...rule('slow', { command: 'sleep 600' }),
    ...rule('clean', { command: '! grep -q bad a.js' }),
  });
  box.stage({ 'a.js': 'bad' });
  box.write({ 'a.js': 'good' });
  expect(states(await box.audit({ staged: true }))).toEqual({ slow: 'broken', clean: 'not_checkable' });
});

test("in a change for no known issue, an issue's exception covers its planned files until it is finished", async () => {
  const path = '.issues/features/P2-FEAT-007-export.md';
  const issue = (status) => `---\nstatus: ${status}\n---\n# FEAT-007: Export\n\n## Files to Modify\n\n- \`src/a.js\`\n`;
  const box = repository({ ...NO_DEBUG, [path]: issue('open'), 'src/a.js': 'a' });
  box.stage({ 'src/a.js': 'debug()', 'src/b.js': 'debug(1)' });
  box.write(exception('E', 'R', { issue: 'FEAT-007' }));
  expect((await box.audit({ staged: true })).findings[0].hints).toEqual([expect.stringContaining('is not staged')]);
  const report = await box.audit();
  expect(report.findings.filter(({ level }) => level === 'error')).toMatchObject([{ path: 'src/b.js' }]);
  const both = ['src/a.js:1', 'src/b.js:1'];
  expect(places(await box.audit({ open: { env: { LL_ISSUE_ID: 'BUG-1' } } }))).toEqual(both);
  box.write({ [path]: issue('done') });
  expect(places(await box.audit())).toEqual(both);
});
