import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';

/** A key that only that step's reply schema has. Wherever a CLI puts the schema, it is in the request. */
const STEP_KEYS = {
  review: 'concerns',
  'confidence-check': 'no_duplicate',
  decide: 'goes_against',
  wire: 'touchpoints',
  refine: 'findings',
};

/**
 * A model on loopback that speaks a CLI's own protocol, closed after the test.
 *
 * `script({ step, turn, results, text, body })` gives the model's next move. `turn` counts the tool results so far.
 * A move is one of:
 *
 *     { say: text }   { answer: json }   { read: path }   { write: path, content }   { shell: command }
 *     { fail: 'auth' | 'rate_limit' | … }   { stall: true }   or anything else that the driver's `events` knows
 *
 * Paths are absolute. Of the driver (see host-cases.ts) this uses:
 *
 *     endpoint                 a pattern for the URL of a model call; anything else gets 404
 *     toolResults(body)        the text of each tool result in the request
 *     events(move, request)    the server-sent events of the move, as objects or raw strings; usage is 100 in, 20 out
 *     namedEvents              true if each event needs an `event:` line with its type
 *     errors                   { auth: [status, body, headers?], rate_limit: …, and any other kind of HostFailure }
 */
export async function wireModel(driver, script) {
  const requests = [];
  const faults = [];
  const server = createServer(async (incoming, response) => {
    try {
      const text = Buffer.concat(await incoming.toArray()).toString();
      if (incoming.method !== 'POST' || !driver.endpoint.test(incoming.url)) return void response.writeHead(404).end();
      const body = JSON.parse(text);
      const results = driver.toolResults(body);
      const request = { step: stepOf(text), turn: results.length, results, text, body, url: incoming.url };
      requests.push(request);
      send(driver, await script(request), request, response);
    } catch (error) {
      if (error.code !== 'ECONNRESET') faults.push(error);
      response.writeHead(400).end('{"error":{"message":"the script failed"}}');
    }
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(async () => {
    await new Promise((resolve) => server.close(resolve).closeAllConnections());
    if (faults.length > 0) throw faults[0];
  });
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

function stepOf(text) {
  const holds = (key) => new RegExp(`"${key}\\\\*": ?\\{`).test(text);
  return Object.keys(STEP_KEYS).find((step) => holds(STEP_KEYS[step])) ?? 'implement';
}

function send(driver, move, request, response) {
  if (move.stall) return;
  if (move.fail) {
    const [status, body, headers] = driver.errors[move.fail];
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
    return;
  }
  const frames = driver.events(move, request).map((event) => {
    const name = driver.namedEvents ? `event: ${event.type}\n` : '';
    return `${name}data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`;
  });
  response.writeHead(200, { 'content-type': 'text/event-stream' }).end(frames.join(''));
}
