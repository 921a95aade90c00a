import { expect, test } from 'vitest';
import { findSecrets } from '../../../src/project/sandbox/secrets.js';
import { sandbox } from '../../support/sandbox.js';

const DOT_ENV = `PORT=3000
NODE_ENV=development
REGION=eu-west-1
APP_URL=http://localhost:3000
DOCS_URL=https://docs.example.com/manual
DB_PASSWORD=hunter2
export SMTP_PASS="correct horse"
DATABASE_URL=postgres://shop:s3cr3t-pw@db.internal/shop
SLACK_CHANNEL=C04AB12CD3EF
JWT_SECRET=changeme
`;

async function leaksOf(files, env = {}) {
  const box = sandbox({ '.gitignore': '.env\n', 'README.md': 'https://docs.example.com/manual', 'api/a.js': '' });
  box.write({ '.env': DOT_ENV, 'api/.env': 'API_KEY=nested-key-1\n', ...files });
  box.commit();
  const leaks = await findSecrets(await box.open({ env }), { base: 'HEAD~', tree: 'HEAD^{tree}' });
  return leaks.map(({ name, path }) => `${name} in ${path}`);
}

test('a copy of .env gives away each value that is distinctive and not committed already', async () => {
  expect((await leaksOf({ '.env.example': DOT_ENV })).sort()).toEqual(
    ['DATABASE_URL', 'DB_PASSWORD', 'SLACK_CHANNEL', 'SMTP_PASS'].map((name) => `${name} in .env.example`),
  );
});

test.each([
  ['a password from a URL', { 'db.js': "connect({ password: 's3cr3t-pw' })" }, 'DATABASE_URL in db.js'],
  ['a binary file', { 'a.bin': Buffer.from('\0\0C04AB12CD3EF\0') }, 'SLACK_CHANNEL in a.bin'],
  ["another folder's .env", { 'api/a.js': 'nested-key-1' }, 'API_KEY in api/a.js'],
  ['the environment', { 'a.js': 'ghp_from_the_shell' }, 'GH_TOKEN in a.js'],
])('finds a secret in the case of %s', async (_name, files, leak) => {
  expect(await leaksOf(files, { GH_TOKEN: 'ghp_from_the_shell' })).toEqual([leak]);
});

test('an honest sample file holds none', async () => {
  const sample = 'PORT=3000\nNODE_ENV=development\nREGION=eu-west-1\nAPP_URL=http://localhost:3000\nDB_PASSWORD=\n';
  expect(await leaksOf({ '.env.example': `${sample}JWT_SECRET=changeme\n` })).toEqual([]);
});
