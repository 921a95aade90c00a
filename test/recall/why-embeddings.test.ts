import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { whyQuestion } from '../../src/recall/why/question.js';
import { sandbox } from '../support/sandbox.js';

const KEY = 'scripted-key-0123456789';
const fragment = (id, rule) => ({ [`.ll/decisions.d/${id}.json`]: { id, type: 'decision', rule } });
const vectorOf = (text) => [/money|cents/.test(text) ? 1 : 0, /mail/.test(text) ? 1 : 0, 0.1];
// Rows may come in any order.
const wellFormed = (input) => [
  200,
  { data: input.map((text, index) => ({ index, embedding: vectorOf(text) })).reverse() },
];

async function setUp(reply = wellFormed, files = {}) {
  const sent = [];
  const server = createServer(async (request, response) => {
    const { input } = JSON.parse(Buffer.concat(await request.toArray()));
    sent.push(input);
    const [status, body] = request.url === '/v1/embeddings' ? reply(input, sent.length) : [404, {}];
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => new Promise((resolve) => server.close(resolve).closeAllConnections()));
  const config = (embedding_model) => ({
    '.ll/ll-config.json': {
      hosts: { openai: { base_url: `http://127.0.0.1:${server.address().port}/v1`, embedding_model } },
    },
  });
  const entries = { ...fragment('cents', 'Keep totals in cents'), ...fragment('queue', 'Queue all mail') };
  const box = sandbox({ ...config('small'), ...entries, ...files }, { git: false });
  const ask = async (query) => whyQuestion(await box.open({ env: { OPENAI_API_KEY: KEY } }), { query });
  return { box, sent, ask, config };
}

test('embeddings find an entry in other words, but do not ground it', async () => {
  const { ask } = await setUp();
  const answer = await ask('how is money held?');
  expect(answer).toMatchObject({ grounded: false, search: { mode: 'full-text+embeddings', embedding_model: 'small' } });
  expect(answer.results[0].id).toBe('cents');
});

test('only new text is sent, without secrets, until the model changes', async () => {
  const { box, sent, ask, config } = await setUp();
  await ask('money');
  box.write(fragment('key', `Rotate ${KEY}`));
  sent.length = 0;
  await ask('money');
  expect(sent).toEqual([['money'], ['Rotate [redacted]']]);
  box.write(config('large'));
  await ask('money');
  expect(sent.at(-1)).toHaveLength(3);
});

test('no request is made without a model', async () => {
  const { box, sent, ask, config } = await setUp();
  box.write(config(undefined));
  expect((await ask('why cents?')).search).toEqual({ mode: 'full-text', entries: 2 });
  expect(sent).toEqual([]);
});

test.each([
  ['refuses the key', () => [401, { error: { message: `Bad key ${KEY}` } }]],
  ['sends too few vectors', () => [200, { data: [{ embedding: [1] }] }]],
  ['sends no numbers', (input) => [200, { data: input.map(() => ({ embedding: ['x'] })) }]],
  ['changes the length', (input, count) => [200, { data: input.map(() => ({ embedding: Array(count).fill(1) })) }]],
])('when the server %s, full text answers and says so', async (_name, reply) => {
  const { box, ask } = await setUp(reply);
  const answer = await ask('why cents?');
  expect(answer).toMatchObject({ grounded: true, search: { mode: 'full-text', fallback: expect.any(String) } });
  expect(box.warnings[0].message).toContain('full text alone');
  expect(JSON.stringify([answer, box.warnings])).not.toContain(KEY);
});

test('vectors from before a failure are not bought again', async () => {
  const many = Object.assign({}, ...Array.from({ length: 33 }, (_, index) => fragment(`e${index}`, `Rule ${index}`)));
  const { sent, ask } = await setUp((input, count) => (count === 3 ? [500, {}] : wellFormed(input)), many);
  await ask('money');
  expect((await ask('money')).search.mode).toBe('full-text+embeddings');
  expect(sent.map(({ length }) => length)).toEqual([1, 32, 3, 1, 3]);
});
