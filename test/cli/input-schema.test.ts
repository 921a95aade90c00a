import { Command } from 'commander';
import { expect, test } from 'vitest';
import { argument, field, parseInput, withDefault } from '../../src/base/input.js';
import { defineCommand } from '../../src/cli/define-command.js';
import { argumentName, toStandardSchema } from '../../src/mcp/tool.js';
import { mcpClient } from '../support/mcp-client.js';
import { sandbox } from '../support/sandbox.js';

const SCHEMA = {
  id: argument(field.text('the issue')),
  maxIssues: withDefault(field.integer('how many', { short: 'n', min: 1, max: 9 }), 3),
  status: field.someOf(['open', 'in_progress'], 'which', { anyCase: true }),
  noOutcome: field.boolean('without an outcome'),
};

async function fromCommandLine(...words) {
  const given = [];
  const command = new Command('x').exitOverride().configureOutput({ writeErr() {} });
  defineCommand({ input: SCHEMA, examples: [], run: (input) => void given.push(input) }).define(command);
  await command.parseAsync(words, { from: 'user' });
  return given[0];
}

test('one schema gives the same input from a command line, the app and MCP', async () => {
  const input = { id: '7', maxIssues: 2, status: ['open', 'in_progress'], noOutcome: true };
  expect(await fromCommandLine('7', '-n', '2', '--status', 'open,In-Progress', '--no-outcome')).toEqual(input);
  expect(parseInput(SCHEMA, input)).toEqual(input);
  const inSnakeCase = Object.fromEntries(Object.entries(input).map(([key, value]) => [argumentName(key), value]));
  expect(toStandardSchema(SCHEMA)['~standard'].validate(inSnakeCase)).toEqual({ value: input });
  expect(await fromCommandLine('7')).toStrictEqual({ id: '7', maxIssues: 3 });
});

test('each view names a bad field its own way', async () => {
  await expect(fromCommandLine('7', '-n', '10')).rejects.toThrow(/--max-issues .* a whole number, from 1 to 9/);
  expect(() => parseInput(SCHEMA, { id: '7', maxIssues: 10 })).toThrow('maxIssues must be a whole number, from 1 to 9');
  const { validate, jsonSchema } = toStandardSchema(SCHEMA)['~standard'];
  expect(validate({ id: '7', max_issues: 10 }).issues[0].message).toMatch(/^max_issues must be/);
  expect(jsonSchema.input()).toMatchObject({
    required: ['id'],
    properties: { max_issues: { type: 'integer', minimum: 1, maximum: 9, default: 3, description: 'how many' } },
  });
});

test("a use case's own error names flags in the CLI and fields in MCP", async () => {
  const box = sandbox({ 'a.txt': 'a\n' });
  expect((await box.run(['audit', '--staged', '--base', 'main'])).stderr).toContain('--staged, --base and --issue');
  const { refusal } = await mcpClient(box);
  expect(await refusal('audit', { staged: true, base: 'main' })).toContain(' staged, base and issue');
});
