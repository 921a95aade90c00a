import { once } from 'node:events';
import { hostname } from 'node:os';
import { expect, onTestFinished, test, vi } from 'vitest';
import { describeRemoteHolder, lockHolder, tryLock, withLock } from '../../src/platform/lock.js';
import { ownIdentity } from '../../src/platform/process-identity.js';
import { moduleProcess } from '../support/module-process.js';
import { sandbox } from '../support/sandbox.js';

const SCRIPT = `
  import { readFileSync, writeFileSync } from 'node:fs';
  import { withLock } from './src/platform/lock.ts';
  const [lock, counter] = process.argv.slice(2);
  if (!counter) await withLock(lock, () => { process.stdout.write('held'); for (;;); });
  for (let turn = 0; turn < 25; turn++) {
    await withLock(lock, async () => {
      const count = Number(readFileSync(counter, 'utf8'));
      await new Promise(setImmediate);
      writeFileSync(counter, String(count + 1));
    });
  }`;

test('a busy holder keeps its lock; once it is killed, racing processes take turns and lose no update', async () => {
  const box = sandbox({ counter: '0' }, { git: false });
  const start = moduleProcess(box.root, SCRIPT);
  const holder = start(box.path('lock'));
  await once(holder.stdout, 'data');
  expect(tryLock(box.path('lock'))).toBeUndefined();
  expect(lockHolder(box.path('lock')).pid).toBe(holder.pid);

  const racers = Array.from({ length: 4 }, () => once(start(box.path('lock'), box.path('counter')), 'exit'));
  holder.kill('SIGKILL');
  await Promise.all(racers);
  expect(box.read('counter')).toBe('100');
});

test('a lock whose pid now belongs to another process is free', () => {
  const box = sandbox({ [`lock/${process.pid},1,${encodeURIComponent(hostname())},0`]: '' }, { git: false });
  expect(tryLock(box.path('lock'))).toBeDefined();
  expect(tryLock(box.path('lock'))).toBeUndefined();
});

test('a waiter gives up on one slow holder, but not while the lock changes hands', async () => {
  const path = sandbox({}, { git: false }).path('lock');
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  let held = tryLock(path);
  let result = 'waiting';
  const waiter = withLock(path, () => 'taken').catch(({ message }) => (result = message));
  const pass = async (seconds) => {
    vi.setSystemTime(Date.now() + seconds * 1000);
    await new Promise((resolve) => setTimeout(resolve, 80));
  };
  for (let turn = 0; turn < 4; turn++) {
    held.release();
    held = tryLock(path);
    await pass(25);
  }
  expect(result).toBe('waiting');
  await pass(61);
  expect(await waiter).toContain('still locked');
});

test('after a change of host name a dead holder is still found out, and one on another machine is named', () => {
  const { pid, started, table } = ownIdentity();
  const holders = { dead: `1,old,0,${table}`, live: `${started},old,0,${table}`, far: '1,old,0,other' };
  const files = Object.entries(holders).map(([lock, name]) => [`${lock}/${pid},${name}`, '']);
  const box = sandbox(Object.fromEntries(files), { git: false });
  expect(Object.keys(holders).filter((lock) => tryLock(box.path(lock)))).toEqual(['dead']);
  expect(describeRemoteHolder(box.path('live'))).toBeUndefined();
  expect(describeRemoteHolder(box.path('far')).message).toContain('on another machine, old');
});
