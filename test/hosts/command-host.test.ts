import { chmodSync, existsSync, mkdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { hostLabel } from '../../src/hosts/host.js';
import { selectHosts } from '../../src/hosts/select-host.js';
import { isAlive } from '../support/is-alive.js';
import { sandbox } from '../support/sandbox.js';
import { PICKED, pickFormat } from './ask.js';

const say = (event) => `echo '${JSON.stringify(event)}'`;
const failure = (kind, message = /./) => ({ ok: false, failure: { kind, message: expect.stringMatching(message) } });

/** The command host on a shell script, which finds its prompt in the file `prompt`. */
async function scripted(script, { command, workflow, automation, env, files } = {}) {
  const hosts = { command: { argv: ['./agent.sh'], ...command } };
  const box = sandbox(
    {
      '.ll/ll-config.json': { workflow: { host: 'command', ...workflow }, automation, hosts },
      'agent.sh': `#!/bin/sh\ncat > prompt\necho >> calls\n${script}\n`,
      ...files,
    },
    { git: false },
  );
  chmodSync(box.path('agent.sh'), 0o755);
  const { host, agent, meter } = await selectHosts(await box.open({ env: { ...process.env, ...env } }));
  const about = { step: 'decide', issueId: 'BUG-1' };
  return {
    box,
    host,
    meter,
    calls: () => box.read('calls').length,
    ask: (more) => host.ask({ ...about, instructions: 'Pick.', material: 'A or B?', reply: pickFormat, ...more }),
    tell: (more) => host.tell({ ...about, prompt: 'Well?', ...more }),
    edit: (more) => agent.edit({ issueId: 'BUG-1', cwd: box.root, prompt: 'Do it.', commands: [], env: {}, ...more }),
  };
}

test('a read-only call gets the prompt, the schema and its variables, and leaves no scratch files', async () => {
  const script = `echo "$LL_ISSUE_ID $LL_STEP $LL_ACCESS" > seen; printf %s "$LL_SCHEMA_FILE" > path
    cp "$LL_SCHEMA_FILE" schema; ${say({ type: 'activity', message: 'x' })}; ${say({ pick: 'A' })}; ${say({ type: 'usage' })}`;
  const { ask, box } = await scripted(script);
  expect(await ask()).toEqual(PICKED);
  expect(box.read('seen')).toBe('BUG-1 decide read\n');
  expect(box.read('prompt')).toMatch(/^Pick\..*"required":\["pick"\].*A or B\?/s);
  expect(JSON.parse(box.read('schema'))).toEqual(pickFormat.schema());
  expect(existsSync(box.read('path'))).toBe(false);
});

test("an edit runs the checkout's program in the worktree, without .env or a git hook's variables", async () => {
  const activity = say({ type: 'activity', message: '\u001b[31mrunning tests' });
  const { edit, box } = await scripted(`${activity}; echo "$LL_STEP $LL_ACCESS $EXTRA [$APP_KEY$GIT_INDEX_FILE]"`, {
    env: { GIT_INDEX_FILE: 'index' },
    files: { '.env': 'APP_KEY=of-the-app' },
  });
  mkdirSync(box.path('work'));
  const heard = [];
  const result = await edit({ cwd: box.path('work'), env: { EXTRA: 'more' }, onActivity: (one) => heard.push(one) });
  expect(result).toEqual({ ok: true, value: 'implement edit more []' });
  expect([box.read('work/prompt'), heard]).toEqual(['Do it.', ['running tests']]);
});

test("a step's model replaces the host's, and its arguments are added as text", async () => {
  const command = { model: 'small', args: ['-a'], steps: { implement: { model: 'large', args: ['$(touch x) *'] } } };
  const { tell, edit, host } = await scripted('printf "%s|" "$LL_MODEL" "$@"', { command });
  expect([(await tell()).value, (await edit()).value]).toEqual(['small|-a|', 'large|-a|$(touch x) *|']);
  expect([hostLabel(host, 'decide'), hostLabel(host, 'implement')]).toEqual(['command/small', 'command/large']);
});

test('an invalid reply goes back once with its faults', async () => {
  const mending = await scripted(
    `if grep -q 'pick is missing' prompt; then ${say({ pick: 'A' })}; else echo '{"pik":1}'; fi`,
  );
  expect([await mending.ask(), mending.calls()]).toEqual([PICKED, 2]);
  expect(mending.box.read('prompt')).toMatch(/A or B\?.*\{"pik":1\}/s);
  const stubborn = await scripted(say({ pick: 'Z' }));
  expect(await stubborn.ask({ faultsOf: () => ['Z is no option'] })).toEqual(
    failure('invalid_reply', /Z is no option/),
  );
  expect(stubborn.calls()).toBe(2);
});

test.each([
  ['exit 75', 'rate_limit', /exit code 75/],
  ['exit 77', 'auth', /Check the key/],
  [say({ type: 'error', kind: 'quota', message: 'no credit' }), 'quota', /\(no credit\)/],
  [`${say({ type: 'error', kind: 'denied' })}; exit 75`, 'denied', /was denied/],
  ['echo "429 rate limit, invalid API key, quota exceeded" >&2; exit 1', 'crashed', /exit code 1: 429 rate/],
  [`${say({ type: 'error', kind: 'budget' })}; exit 2`, 'crashed', /exit code 2/],
  ['kill -9 $$', 'crashed', /ended by SIGKILL/],
])('%s is classed as %s, and not tried again', async (script, kind, message) => {
  const { ask, calls } = await scripted(script);
  expect([await ask(), calls()]).toEqual([failure(kind, message), 1]);
});

test('a rate limit carries its wait', async () => {
  const { edit } = await scripted(say({ type: 'error', kind: 'rate_limit', retry_after_seconds: 90 }));
  expect((await edit()).failure).toMatchObject({ kind: 'rate_limit', retryAfterMs: 90_000 });
});

test('a missing program and an oversized prompt are named', async () => {
  const { edit } = await scripted('', { command: { argv: ['no-such-agent'] } });
  expect(await edit()).toEqual(failure('misconfigured', /no-such-agent was not found. Check hosts.command.argv/));
  expect(await edit({ prompt: 'x'.repeat(2 ** 20 + 1) })).toEqual(failure('overflow'));
});

test.each(['timeout_seconds', 'idle_timeout_seconds'])('talk of rate limits, then %s, is a timeout', async (key) => {
  const script = `trap 'exit 75' TERM; printf 'Error: 429 rate limit'; sleep 60 & echo $! > pid; wait`;
  const { edit, box } = await scripted(script, { automation: { [key]: 1 } });
  expect(await edit()).toEqual(failure('timeout', new RegExp(`1 s.*automation.${key}`)));
  expect(isAlive(box.read('pid'))).toBe(false);
});

test('40,000 lines and bytes that are not UTF-8 do not hide the reply', async () => {
  const { ask } = await scripted(String.raw`seq 40000; printf '\377\376\r\n{"pick":"A"}'`);
  expect(await ask()).toEqual(PICKED);
});

test('a stop ends the agent and rejects, and what it used is still counted', async () => {
  const script = `echo $$ > pid; ${say({ type: 'usage', cost_usd: 1 })}; ${say({ type: 'activity', message: 'x' })}; sleep 60`;
  const { edit, box, meter } = await scripted(script);
  const stop = new AbortController();
  await expect(edit({ signal: stop.signal, onActivity: () => stop.abort(new Error('stopped')) })).rejects.toThrow(
    'stopped',
  );
  expect([isAlive(box.read('pid')), meter.total().cost_usd]).toEqual([false, 1]);
});

test('secrets reach no reply, activity or message, but plain words do', async () => {
  const env = { SOME_API_KEY: 'abc"123/secret', DB_PASSWORD: 'postgres', DB_URL: 'pg://me:in-a-url@db/x' };
  const script = String.raw`case $LL_STEP in
    decide) printf '%s\n' '{"pick":"abc\"123\/secret postgres from-dot-env"}' ;;
    *) echo '{"type":"activity","message":"using from-dot-env"}'; echo "bad key $SOME_API_KEY $DB_URL" >&2; exit 1 ;; esac`;
  const { ask, edit } = await scripted(script, {
    env,
    workflow: { pass_env: ['SOME_API_KEY', 'DB_*'] },
    files: { '.env': 'GH_TOKEN=from-dot-env' },
  });
  expect((await ask()).value).toEqual({ pick: '[redacted] postgres [redacted]' });
  const heard = [];
  expect(await edit({ onActivity: (one) => heard.push(one) })).toEqual(
    failure('crashed', /bad key \[redacted\] pg:..me:\[redacted\]@/),
  );
  expect(heard).toEqual(['using [redacted]']);
});

test("an answer that passes a cap is kept; then the issue's calls are refused, and at last the run's", async () => {
  const usage = say({ type: 'usage', input_tokens: 5, output_tokens: '7', cost_usd: 0.5 });
  const workflow = { max_cost_per_issue_usd: 1, max_tokens_per_run: 20 };
  const { edit, tell, meter, calls } = await scripted(`${usage}; ${usage}; echo done`, { workflow });
  expect(await edit()).toEqual({ ok: true, value: 'done' });
  expect(meter.of('BUG-1')).toEqual({ requests: 2, input_tokens: 10, output_tokens: 0, cost_usd: 1 });
  expect(await tell()).toEqual(failure('issue_budget', /\$1.00 is spent.*max_cost_per_issue_usd/));
  expect((await tell({ issueId: 'BUG-2' })).ok).toBe(true);
  expect([await edit({ issueId: 'BUG-3' }), calls()]).toEqual([failure('budget', /max_tokens_per_run/), 2]);
});

test('an agent that goes on past a cap is ended', async () => {
  const script = `echo $$ > pid; ${say({ type: 'usage', output_tokens: 100 })}; sleep 60`;
  const { edit, box } = await scripted(script, { workflow: { max_tokens_per_issue: 100 } });
  expect(await edit()).toEqual(failure('issue_budget'));
  expect(isAlive(box.read('pid'))).toBe(false);
});
