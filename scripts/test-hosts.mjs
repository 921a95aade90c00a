// `npm run test:hosts -- [HOST[@VERSION]…] [-t NAME] [--no-sandbox]`: installs the makers' own CLIs, and drives them against a scripted
// model. They get an empty environment and a network with only loopback, so no account or service is ever touched.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

const root = fileURLToPath(new URL('..', import.meta.url));
const pinned = JSON.parse(readFileSync(join(root, 'test/slow/hosts/versions.json'), 'utf8'));
const cache = resolve(process.env.TIEBREAK_HOSTS_DIR || join(homedir(), '.cache/tiebreak/hosts'));
const SYSTEM_PATH = ['/usr/local/bin', '/usr/bin', '/bin', '/usr/sbin', '/sbin'];
const ISOLATE = ['--map-root-user', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { test: { type: 'string', short: 't' }, 'no-sandbox': { type: 'boolean' } },
});
const hosts = (positionals.length > 0 ? positionals : Object.keys(pinned)).map(hostOf);
if (spawnSync('unshare', [...ISOLATE, 'true'], { env: { PATH: SYSTEM_PATH.join(delimiter) } }).status !== 0) {
  fail('Cannot make a network namespace. These tests need Linux, unshare, ip and unprivileged user namespaces.');
}
const results = hosts.map((host) => ({ ...host, passed: test(host, install(host)) }));
for (const { name, version, passed } of results) console.log(`${name} ${version}: ${passed ? 'passed' : 'FAILED'}`);
process.exit(results.every(({ passed }) => passed) ? 0 : 1);

function hostOf(typed) {
  const [name, version = pinned[name]?.version] = typed.split('@');
  if (!Object.hasOwn(pinned, name)) fail(`Unknown host "${name}". Choose from ${Object.keys(pinned).join(', ')}.`);
  if (!/^\d+\.\d+\.\d+[\w.-]*$/.test(version)) fail(`"${version}" is not an exact version, such as 1.2.3.`);
  return { ...pinned[name], name, version };
}

/** Gives the folder that holds the host's program. */
function install(host) {
  const folder = join(cache, `${host.name}-${host.version}`);
  const finished = join(folder, 'installed');
  if (!existsSync(finished)) {
    mkdirSync(folder, { recursive: true });
    // Some of the packages put their native binary in place with an install script.
    const manifest = { dependencies: { [host.package]: host.version }, allowScripts: { [host.package]: true } };
    writeFileSync(join(folder, 'package.json'), JSON.stringify(manifest));
    const args = ['install', '--prefix', folder, '--no-audit', '--no-fund', '--ignore-scripts=false'];
    if (spawnSync('npm', args, { cwd: folder, stdio: 'inherit' }).status !== 0) fail(`Cannot install ${host.package}.`);
    writeFileSync(finished, '');
  }
  return join(folder, 'node_modules/.bin');
}

function test({ name }, bin) {
  const scratch = mkdtempSync(join(cache, 'scratch-'));
  const env = { PATH: [bin, dirname(process.execPath), ...SYSTEM_PATH].join(delimiter), HOME: scratch, HOST_BIN: bin };
  const vitest = [join(root, 'node_modules/vitest/vitest.mjs'), 'run', '--mode', 'slow', '--reporter', 'verbose'];
  const chosen = [`test/slow/hosts/${name}.test.ts`, ...(values.test ? ['-t', values.test] : [])];
  const options = {
    cwd: root,
    env: { ...env, HOST_SANDBOX: values['no-sandbox'] ? 'off' : 'on', NO_COLOR: process.env.NO_COLOR },
    stdio: ['ignore', 'inherit', 'inherit'],
  };
  const { status } = spawnSync('unshare', [...ISOLATE, process.execPath, ...vitest, ...chosen], options);
  rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  return status === 0;
}

function fail(message) {
  console.error(message);
  process.exit(2);
}
