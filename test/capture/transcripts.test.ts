import { appendFileSync, rmSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LIMITS } from '../../src/base/limits.js';
import { mineDecisions } from '../../src/capture/mine/mine.js';
import { ownWords, saidByAgent, saidByPerson } from '../../src/capture/transcripts/conversation.js';
import { scanTranscripts } from '../../src/capture/transcripts/scan.js';
import { scrubber } from '../../src/capture/transcripts/scrub.js';
import { readSoundLog } from '../../src/decisions/read-log.js';
import { briefing } from '../../src/hosts/prompt.js';
import { sandbox } from '../support/sandbox.js';

const user = (content, more = {}) => ({ type: 'user', message: { content }, ...more });
const agent = (text) => ({ type: 'assistant', message: { content: [{ type: 'text', text }] } });
const ran = (id, command, failed) => [
  { type: 'assistant', message: { content: [{ type: 'tool_use', id, name: 'Bash', input: { command } }] } },
  user([{ type: 'tool_result', tool_use_id: id, is_error: failed, content: failed ? 'Exit code 1' : 'ok' }]),
];
const failing = (command) => [1, 2, 3].flatMap((n) => ran(`${command}${n}`, command, true));
const CORRECTED = [agent('Added moment.'), user('No, use date-fns instead of moment because it is much smaller.')];

async function setUp({ git = false } = {}) {
  const box = sandbox({ '.ll/ll-config.json': {} }, { git });
  const home = sandbox({}, { git: false });
  const project = await box.open({ env: { HOME: home.root } });
  let second = 0;
  const jsonl = (records, shared) =>
    records
      .map((one) => `${JSON.stringify({ timestamp: new Date(1e12 + 1000 * second++), ...shared, ...one })}\n`)
      .join('');
  const write = (sessionId, records, cwd = box.root) => {
    const path = `.claude/projects/${cwd.replace(/[^a-z\d]/gi, '-')}/${sessionId}.jsonl`;
    home.write({ [path]: jsonl(records, { sessionId, cwd }) });
    return path;
  };
  const scan = (more = {}) => scanTranscripts(project, { dryRun: false, ...more });
  const decisions = async () => (await scan()).candidates.map(({ decision }) => decision);
  return { box, home, project, jsonl, write, scan, decisions };
}

describe('what is distilled', () => {
  test.each([
    ["No, don't mock the database in tests.", "don't mock the database in tests"],
    ['Stop. Never edit generated files!', 'Never edit generated files'],
    ["Let's use Postgres because we need row locks.", "Let's use Postgres"],
    ['nope, use pnpm', 'use pnpm'],
  ])('%s', (text, decision) => {
    expect(saidByPerson(text, true).map((found) => found.decision.replace(/\.$/, ''))).toEqual([decision]);
  });

  test.each([
    'No, that is fine.',
    'No problem, go on.',
    "Don't do that.",
    "Don't commit yet.",
    "No, I don't think so.",
    "Don't worry about the tests.",
    'Never mind the lint errors.',
    'Wait, should we use Redis instead?',
    'Actually, I ran it twice.',
    '```\nUse tabs because they are wide.\n```',
    '> Use tabs because they are wide.',
    '<system-reminder>Never use tabs because they are wide.</system-reminder>',
  ])('nothing from %j', (text) => expect(saidByPerson(ownWords(text), true)).toEqual([]));

  test("an agent's choice counts, and its narration does not", () => {
    const text = "I'll use grep because it is quick. I chose SQLite over Redis because it needs no server.";
    expect(saidByAgent(text)).toMatchObject([{ decision: 'I chose SQLite over Redis', alternatives: 'Redis' }]);
  });

  test('a dead end needs three failures and another tool for the same job', async () => {
    const { write, decisions } = await setUp();
    write('a', [
      ...failing('cd web && npm install'),
      ...ran('l', 'ls', false),
      ...ran('p', 'pnpm install --force', false),
    ]);
    write('fixed', [...failing('npm test'), ...ran('n', 'npm test', false), ...ran('y', 'yarn test', false)]);
    write('debugged', [...failing('npm test'), ...ran('n', 'npm test a.js', false), ...ran('m', 'make docs', false)]);
    write('twice', [...failing('pip check').slice(2), ...ran('u', 'uv check', false)]);
    expect(await decisions()).toEqual(['Use `pnpm install` instead of `npm install`']);
  });

  test("other projects, scripts, summaries and our own prompts are nobody's words", async () => {
    const { box, write, decisions } = await setUp();
    const words = 'Use tabs everywhere because they are wide.';
    write('sibling', CORRECTED, `${box.root}-other`);
    box.write({ 'vendor/lib/.git/HEAD': '' });
    write('nested', CORRECTED, box.path('vendor/lib'));
    write(
      'flags',
      [{ isMeta: true }, { isCompactSummary: true }, { isSidechain: true }, { entrypoint: 'sdk-cli' }].map((flag) =>
        user(words, flag),
      ),
    );
    write('ours', [user(briefing({ instructions: words, reply: { schema: () => ({}) } }, 'The issue')), ...CORRECTED]);
    write('output', [user([{ type: 'tool_result', tool_use_id: 'x', content: words }])]);
    expect(await decisions()).toEqual([]);
    write('subfolder', [user(words)], box.path('src'));
    expect(await decisions()).toEqual(['Use tabs everywhere']);
  });

  test("Codex's events and tool calls are read, each command once", async () => {
    const { box, home, jsonl, decisions } = await setUp();
    const event = (payload) => ({ type: 'event_msg', payload });
    const item = (fields) => event({ type: 'item_completed', item: fields });
    const exec = (id, cmd, code) => [
      { type: 'response_item', payload: { type: 'function_call', call_id: id, arguments: JSON.stringify({ cmd }) } },
      item({ type: 'CommandExecution', id, command: ['bash', '-lc', cmd], exit_code: code }),
      { type: 'response_item', payload: { type: 'function_call_output', call_id: id, output: `Exit code: ${code}` } },
    ];
    const rollout = (cwd, text) =>
      jsonl([
        { type: 'session_meta', payload: { id: cwd, cwd, source: 'cli' } },
        ...['a', 'b'].flatMap((id) => exec(id, 'npm test', 1)),
        ...exec('c', 'yarn test', 0),
        ...['d', 'e', 'f'].flatMap((id) => exec(id, 'pytest', 1)),
        ...exec('g', 'uv run pytest', 0),
        item({ type: 'UserMessage', content: [{ type: 'text', text }] }),
        event({ type: 'user_message', message: 'Never log card numbers' }),
      ]);
    home.write({
      '.codex/sessions/2026/01/02/rollout-a.jsonl': rollout(box.root, 'No, keep prices in cents'),
      '.codex/sessions/2026/01/02/rollout-b.jsonl': rollout(home.root, 'No, keep prices in euros'),
    });
    expect(await decisions()).toEqual([
      'Use `uv run pytest` instead of `pytest`',
      'keep prices in cents',
      'Never log card numbers',
    ]);
  });
});

describe('secrets', () => {
  const scrub = scrubber(
    { env: { DB_PASSWORD: 'correct-horse' }, config: { hosts: { openai: {} } } },
    ['/srv/app'],
    '/var/me',
  );
  test.each([
    ['use correct-horse here', 'use [redacted] here'],
    [`use ghp_${'a'.repeat(36)}.`, 'use [redacted].'],
    ['use postgres://me:p@ss@db/app', 'use postgres://[redacted]@db/app'],
    ['set API_KEY="a b" first', 'set API_KEY=[redacted] first'],
    ['the password is swordfish.', 'the password is [redacted].'],
    ['with password hunter2 only', 'with password [redacted] only'],
    [
      'curl -u me:pw -H "Authorization: Bearer abc123def456"',
      'curl -u me:[redacted] -H "Authorization: Bearer [redacted]"',
    ],
    ['a -----BEGIN PRIVATE KEY-----\nabc\n-----END PRIVATE KEY----- b', 'a [redacted] b'],
    ['use 9f8e7d6c5b4a39281706f5e4d3c2b1a0', 'use [redacted]'],
    ['/srv/app/src/a.ts, /var/me/x and /Users/kim/y', 'src/a.ts, ~/x and ~/y'],
  ])('%j', (text, clean) => expect(scrub(text)).toBe(clean));

  test('prose and names stay', () => {
    const text = 'Keep the token in src/components/AccountSettingsPanel.tsx, and use Basic authentication.';
    expect(scrub(text)).toBe(text);
  });
});

describe('the cursor', () => {
  test('gives the same result wherever the file was cut between two runs', async () => {
    const { box, home, write, scan } = await setUp();
    const path = write('a', [agent('Café ☕'), ...failing('npm ci'), ...ran('p', 'pnpm ci', false), ...CORRECTED]);
    const [bytes, whole] = [home.bytes(path), await scan()];
    expect(whole.candidates).toHaveLength(2);
    const cutAt = async (at) => {
      home.write({ [path]: bytes.subarray(0, at) });
      await scan();
      appendFileSync(home.path(path), bytes.subarray(at));
      expect(await scan()).toEqual(whole);
    };
    await fc.assert(fc.asyncProperty(fc.nat(bytes.length), cutAt), { seed: 6, numRuns: 25 });
    expect(box.warnings).toEqual([]);
  });

  test('counts conversations across runs, deleted ones too, but not copies', async () => {
    const { home, write, scan } = await setUp({ git: true });
    const first = write('a', [...CORRECTED, ...CORRECTED]);
    home.write({
      [first.replace('a.jsonl', 'fork.jsonl')]: home.read(first).replaceAll('"sessionId":"a"', '"sessionId":"fork"'),
    });
    expect((await scan()).candidates).toMatchObject([{ repeats: 1 }]);
    rmSync(home.path('.claude'), { recursive: true });
    write('b', CORRECTED);
    expect((await scan()).candidates).toMatchObject([{ repeats: 2 }]);
  });

  test('stores the count, and raises it when the same is said again', async () => {
    const { project, write } = await setUp();
    const counts = [];
    for (const conversation of ['a', 'b', 'c']) {
      write(conversation, CORRECTED);
      await mineDecisions(project, { transcripts: true });
      counts.push((await readSoundLog(project)).entries.flatMap(({ evidence }) => evidence.map((row) => row.repeats)));
    }
    expect(counts).toEqual([[undefined], [2], [3]]);
  });

  test('goes past damaged and huge lines, and fails on what is no transcript', async () => {
    const { box, home, write, scan } = await setUp();
    const path = write('a', CORRECTED);
    home.write({
      [path]: `\ufeff{}\r\n{"cut\n${'x'.repeat(LIMITS.transcriptLineBytes)}\nnull\n${home.read(path)}`,
      'other/b.jsonl': 'text\n',
    });
    expect(await scan()).toMatchObject({ candidates: [{ labels: ['correction'] }], failures: [] });
    expect(box.warnings).toMatchObject([{ line: 2, message: expect.stringContaining('skipped 1') }]);
    expect((await scan({ transcriptsDir: home.path('other') })).failures).toMatchObject([
      { message: 'no line is JSON' },
    ]);
    expect((await scan({ transcriptsDir: home.path('absent') })).failures).toHaveLength(1);
  });
});

test('mine reads transcripts only when asked, and stores only what it distilled', async () => {
  const { box, project, write } = await setUp({ git: true });
  const everything = () => Object.values(box.snapshot({ withGit: true })).join('\n');
  write('a', [
    agent('Hello there.'),
    user("No, don't hard-code TOKEN=abc123xyz in tests because it leaks easily.\n\nMy cat is ill."),
  ]);
  expect((await mineDecisions(project)).added).toEqual([]);
  expect((await mineDecisions(project, { transcripts: true, dryRun: true })).added).toHaveLength(1);
  expect(everything()).not.toContain('hard-code');

  await mineDecisions(project, { transcripts: true });
  expect((await readSoundLog(project)).entries).toMatchObject([
    {
      source: 'session',
      status: 'proposed',
      rule: "don't hard-code TOKEN=[redacted] in tests",
      evidence: [{ verdict: 'exact' }],
    },
  ]);
  expect(everything()).not.toMatch(/abc123xyz|My cat|Hello there/);
  expect(await mineDecisions(project, { transcripts: true })).toMatchObject({ added: [], updated: [] });
  expect(await mineDecisions(project)).toMatchObject({ added: [], updated: [] });
  write('b', CORRECTED);
  expect((await mineDecisions(project, { transcripts: true })).added).toHaveLength(1);
});
