import { readFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import MarkdownIt from 'markdown-it';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { readIssue } from '../../../src/issues/read-issue.js';
import { scoreState } from '../../../src/issues/score-stamp.js';
import { createIssue } from '../../../src/issues/use-cases/create.js';
import { setScores } from '../../../src/issues/use-cases/set-scores.js';
import { setStatus } from '../../../src/issues/use-cases/set-status.js';
import { sandbox } from '../../support/sandbox.js';

const PATH = '.issues/bugs/P2-BUG-001-x.md';
const issue = (fields) => `---\n${fields}\n---\n# T\n`;
const clock = { now: () => new Date('2026-01-02T03:04:05Z') };
const setUp = async (files, env = {}) => {
  const box = sandbox(files, { git: false });
  return { box, project: await box.open({ clock, env }) };
};

describe('set-status', () => {
  test('changes only the status lines, and reopening undoes them', async () => {
    const before = issue('# ours\nticket: 0123\nstatus: open # new\nversion: 1.10\nlabels: [a, b]').replaceAll(
      '\n',
      '\r\n',
    );
    const { box, project } = await setUp({ [PATH]: before });
    await setStatus(project, { id: '1', status: 'done', reason: 'already_fixed' });
    const added = "b]\r\ncompleted_at: '2026-01-02T03:04:05Z'\r\nclosed_reason: already_fixed";
    expect(box.read(PATH)).toBe(before.replace('open', 'done').replace('b]', added));
    await setStatus(project, { id: '1', status: 'deferred', reason: 'low_readiness' });
    expect((await readIssue(project, '1')).fields).toMatchObject({
      deferred_by: 'human',
      deferred_reason: 'low_readiness',
    });
    expect(await setStatus(project, { id: '1', status: 'open' })).toMatchObject({ old_status: 'deferred' });
    expect(box.read(PATH)).toBe(before);
  });

  test.each([
    [PATH, 'status: open\ncompleted_at: 2026-01-01'],
    ['.issues/completed/P2-BUG-001-x.md', 'size: Small'],
  ])('really reopens %s with %j', async (path, fields) => {
    const { project } = await setUp({ [path]: issue(fields) });
    expect(await setStatus(project, { id: '1', status: 'open' })).toMatchObject({ old_status: 'done' });
    expect(await readIssue(project, '1')).toMatchObject({ status: 'open', path: PATH });
  });

  test('cascades to active descendants', async () => {
    const { project } = await setUp({
      [PATH]: issue('parent: BUG-3'),
      '.issues/bugs/BUG-2.md': issue('parent: BUG-1\nstatus: done'),
      '.issues/bugs/BUG-3.md': issue('parent: BUG-2'),
      '.issues/bugs/BUG-4.md': issue('size: Small'),
    });
    const { cascaded } = await setStatus(project, { id: '1', status: 'cancelled', cascade: true });
    expect(cascaded).toEqual([{ id: 'BUG-3', old_status: 'open', new_status: 'deferred' }]);
  });

  test.each([
    [{ status: 'done', reason: 'low_readiness' }, {}, /does not fit/],
    [{ status: 'open', cascade: true }, {}, /only with done or cancelled/],
    [{ status: 'deferred', by: 'human' }, { LL_STEP: 'implement' }, /only a person/],
    [{ status: 'done' }, { LL_STEP: 'implement' }, /while its decision is open/],
  ])('refuses %j under %j', async (input, env, message) => {
    const { box, project } = await setUp({ [PATH]: issue('decision_needed: true') }, env);
    await expect(setStatus(project, { id: '1', ...input })).rejects.toThrow(message);
    expect(box.read(PATH)).toBe(issue('decision_needed: true'));
  });

  test('names the file whose conflict stops it', async () => {
    const { project } = await setUp({ [PATH]: issue('<<<<<<< a\nstatus: open\n=======\n>>>>>>> b') });
    await expect(setStatus(project, { id: '1', status: 'done' })).rejects.toThrow(`${PATH}:2: the frontmatter holds`);
  });
});

describe('set-scores', () => {
  test("stamps them as a person's", async () => {
    const { project } = await setUp({ [PATH]: issue('size: Small') }, { GIT_AUTHOR_NAME: 'Ann' });
    await setScores(project, { id: '1', confidence: 90, outcome: 0, scoreAmbiguity: 25 });
    const scored = await readIssue(project, '1');
    expect(scored).toMatchObject({ confidence: 90, outcome: 0, fields: { score_ambiguity: '25' } });
    expect(scoreState(scored)).toEqual({ state: 'current', by: 'person' });
  });

  test.each([
    [{ confidence: 101 }, {}, /0 to 100/],
    [{ scoreComplexity: 26 }, {}, /0 to 25/],
    [{}, {}, /no score/],
    [{ confidence: 100 }, { LL_STEP: 'refine' }, /only a person/],
  ])('refuses %j under %j', async (scores, env, message) => {
    const { project } = await setUp({ [PATH]: issue('size: Small') }, env);
    await expect(setScores(project, { id: '1', ...scores })).rejects.toThrow(message);
  });
});

describe('create', () => {
  test.each([
    'yes',
    '2026-01-02',
    '../../$(touch x) `id` \'q\' "d": #1 #',
    'a\n---\ndecision_needed: true\n## Status',
    '<!-- <script> [a](b)',
    '!!!',
    '長'.repeat(300),
  ])('the title %j stays text', async (typed) => {
    const { box, project } = await setUp({});
    const { id, path } = await createIssue(project, { type: 'bug', title: typed, labels: ['no', 'a: b'] });
    const title = typed.replaceAll('\n', ' ');
    const [, yaml, body] = readFileSync(path, 'utf8').split(/^---$/m);
    expect(parse(yaml, { version: '1.1' })).toMatchObject({
      title,
      labels: ['no', 'a: b'],
      discovered_date: '2026-01-02',
    });
    expect(dirname(path)).toBe(box.path('.issues/bugs'));
    expect(basename(path)).toMatch(/^P2-BUG-001-[\p{L}\d_-]+\.md$/u);
    const heading = new MarkdownIt({ html: true }).parse(body, {})[1].children;
    expect(heading.map((token) => token.content).join('')).toBe(`BUG-001: ${title.replaceAll('`', '')}`);
    expect(await readIssue(project, id)).toMatchObject({ title, decisionNeeded: false, warnings: [] });
  });

  test('a body is the Summary unless it has sections, and may not bring frontmatter', async () => {
    const { project } = await setUp({ [PATH]: '' });
    const create = async (body) =>
      readIssue(project, (await createIssue(project, { type: 'ENH', title: 'T', parent: '1', body })).id);
    expect(await create('Words.')).toMatchObject({
      parent: 'BUG-001',
      text: expect.stringContaining('Summary\n\nWords.'),
    });
    expect((await create('## Summary\nWords.')).text.match(/^## .*/gm)).toEqual(['## Summary', '## Status']);
    await expect(create(issue('status: done'))).rejects.toThrow(/frontmatter of its own/);
  });
});
