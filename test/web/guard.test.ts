import { expect, test } from 'vitest';
import { LIMITS } from '../../src/base/limits.js';
import { ACTIONS } from '../../src/web/server/actions.js';
import { QUERIES } from '../../src/web/server/queries.js';
import { sandbox } from '../support/sandbox.js';
import { served } from '../support/web-server.js';

const FILES = { '.ll/ll-config.json': {}, 'page/index.html': '<p>page', 'page/app.js': 'app', 'private.js': 'private' };
const start = (options = {}) => served(sandbox(FILES, { git: false }), options);

test('nothing is served without the token of this launch', async () => {
  const [app, other] = [await start(), await start()];
  const reads = ['/', '/app.js', '/api/events', `/?token=${other.token}`, '/?token=', ...Object.keys(QUERIES)];
  for (const path of reads) expect([path, (await app.send(path, { headers: {} })).status]).toEqual([path, 401]);
  for (const path of Object.keys(ACTIONS)) expect((await app.post(path, {}, other.own)).status).toBe(401);
  expect((await app.send('/', { headers: {} })).text).toContain('Open the link that `tiebreak ui` printed');
});

test("the link's cookie, which other ports are sent too, opens the page and no route", async () => {
  const app = await start();
  const { status, headers } = await app.send(`/?token=${app.token}`, { headers: {} });
  expect(status).toBe(200);
  expect(headers['set-cookie'][0]).toMatch(/HttpOnly; SameSite=Strict/);
  expect(headers['set-cookie'][0]).not.toContain(app.token);
  const cookie = { Cookie: headers['set-cookie'][0].split(';')[0] };
  expect((await app.send('/app.js', { headers: cookie })).status).toBe(200);
  for (const path of ['/api/project', '/%61pi/project', '/api/events']) {
    expect([path, (await app.send(path, { headers: cookie })).status]).toEqual([path, 401]);
  }
  expect((await app.send('/?token=spent', { headers: cookie })).headers.location).toBe('/');
});

test('the link for the browser works once', async () => {
  const app = await start();
  const visit = () => app.send(`/${new URL(app.onceUrl).search}`, { headers: {} });
  expect(app.onceUrl).not.toContain(app.token);
  expect((await visit()).headers.location).toBe(`/?token=${app.token}`);
  expect((await visit()).status).toBe(401);
});

test('another host or origin is refused, token or not', async () => {
  const app = await start();
  const statusWith = async (headers) =>
    (await app.send('/api/project', { headers: { ...app.own, ...headers } })).status;
  expect(await statusWith({ Host: `localhost:${app.port}`, Origin: `http://localhost:${app.port}` })).toBe(200);
  for (const headers of [
    { Host: `example.test:${app.port}` },
    { Host: `127.0.0.1.example.test:${app.port}` },
    { Origin: 'https://example.test' },
    { Origin: 'null' },
    { Origin: `http://127.0.0.1:${app.port + 1}` },
    { 'Sec-Fetch-Site': 'same-site' },
  ]) {
    expect([headers, await statusWith(headers)]).toEqual([headers, 403]);
  }
  expect((await app.post('/api/confirm', { id: 'a' }, { 'Content-Type': 'text/plain' })).status).toBe(415);
});

test('every reply carries the content security policy', async () => {
  const app = await start();
  const replies = [app.send('/'), app.send('/', { headers: {} }), app.send('/api/entry'), app.send('/api/none')];
  for (const { headers } of await Promise.all(replies)) {
    expect(headers['content-security-policy']).toMatch(/^default-src 'none'; script-src 'self';/);
    expect(headers['content-security-policy']).not.toContain('unsafe');
    expect(headers['x-content-type-options']).toBe('nosniff');
  }
});

test("only the page's own files are served", async () => {
  const app = await start();
  expect((await app.send('/app.js')).headers['content-type']).toContain('text/javascript');
  expect((await app.send('/decisions/abc')).text).toBe('<p>page');
  for (const path of ['/../private.js', '/..%2fprivate.js']) expect((await app.send(path)).status).toBe(404);
});

test('bad input is named, and is no fault of the server', async () => {
  const app = await start();
  const large = { id: 'a', reason: 'x'.repeat(LIMITS.webRequestBytes) };
  const cases = [
    [app.post('/api/confirm', '{'), 400, 'not a JSON object'],
    [app.post('/api/confirm', []), 400, 'not a JSON object'],
    [app.post('/api/confirm', {}), 400, 'lacks id'],
    [app.post('/api/undo', { id: 'a' }), 400, 'lacks seen'],
    [app.post('/api/confirm', { id: 7, seen: 'a' }), 400, 'id must be text'],
    [app.post('/api/confirm', { id: 'a', constructor: 'x' }), 400, 'no field constructor'],
    [app.post('/api/outcome', { id: 'a', seen: 'a', result: 'fine' }), 400, 'one of worked'],
    [app.post('/api/promote', { id: 'a', checkCommand: 'true' }), 400, 'no field checkCommand'],
    [app.post('/api/confirm', large), 413, 'over 65536 bytes'],
    [app.post('/api/confirm', large, { 'Transfer-Encoding': 'chunked' }), 413, 'over 65536 bytes'],
    [app.send('/api/board?limit=-1'), 400, 'a whole number'],
    [app.send('/api/entries?status=active&status=gone'), 400, 'a list of'],
    [app.send('/api/what-if?select=a'), 400, 'not a selection'],
    [app.send('/api/what-if?save=a'), 400, 'no field save'],
    [app.send('/api/confirm?id=a'), 404, 'no route GET'],
  ];
  for (const [sent, status, words] of cases) {
    expect(await sent).toMatchObject({ status, json: { error: { message: expect.stringContaining(words) } } });
  }
  expect(app.errors).toEqual([]);
});

test('a port that is taken is named', async () => {
  const { port } = await start();
  await expect(start({ port })).rejects.toThrow(`cannot listen on port ${port}: it is in use`);
});
