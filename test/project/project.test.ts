import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.js';

const plain = (files) => sandbox(files, { git: false });

test("from a subfolder, the repository's .ll wins over a stray one", async () => {
  const box = sandbox({ '.ll/ll-config.json': {}, 'src/.ll/stray': '', 'src/deep/a.ts': '' });
  expect((await box.open({ cwd: box.path('src/deep') })).root).toBe(box.root);
});

test('a project may be one folder of a repository', async () => {
  const box = sandbox({ 'app/.ll/ll-config.json': {}, 'app/src/a.ts': '' });
  expect((await box.open({ cwd: box.path('app/src') })).root).toBe(box.path('app'));
});

test('ll.local.md merges maps, replaces lists and deletes with null, from the cache too', async () => {
  const box = plain({
    '.ll/ll-config.json': {
      unknown: { kept: true },
      issues: { priorities: ['P0', 'P1'] },
      commands: { confidence_gate: { readiness_threshold: 90, outcome_threshold: 70 } },
    },
    '.ll/ll.local.md':
      '\ufeff---\r\nissues: {priorities: [P1]}\r\ncommands:\r\n  confidence_gate: {enabled: no, outcome_threshold: null}\r\n---\r\n',
  });
  const { config } = await box.open();
  expect(config.issues.priorities).toEqual(['P1']);
  expect(config.commands.confidence_gate).toEqual({ enabled: false, readiness_threshold: 90, outcome_threshold: 65 });
  expect((await box.open()).config).toEqual(config);
});

test.each([
  [
    { '.ll/ll-config.json': { workflow: { decider: 'humna' } } },
    '.ll/ll-config.json: workflow.decider must be one of auto, human, not "humna"',
  ],
  [{ '.ll/ll-config.json': '[]' }, '.ll/ll-config.json: the settings are not a map'],
  [
    { '.ll/ll.local.md': '---\nworkflow:\n  min_margin: big\n---\n' },
    '.ll/ll.local.md: workflow.min_margin must be integer',
  ],
  [{ '.ll/ll.local.md': '---\na: 1\nb: c: d\n---\n' }, '.ll/ll.local.md:3: not valid YAML'],
])('a faulty setting names its file and cause', async (files, message) => {
  await expect(plain(files).open()).rejects.toThrow(message);
});

test('.env supplies only what the environment lacks', async () => {
  const { env } = await plain({ '.env': 'A=file\nB="from file"\n' }).open({ env: { A: 'set' } });
  expect(env).toEqual({ A: 'set', B: 'from file' });
});

test.each(['', '\ufeff\r\n'])('a config that holds only %j is an error, not the defaults', async (text) => {
  const box = sandbox({ '.ll/ll-config.json': text }, { git: false });
  await expect(box.open()).rejects.toThrow('.ll/ll-config.json: the config is empty');
});
