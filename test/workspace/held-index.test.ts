import { existsSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { fs } from '../../src/platform/fs.js';
import { withIndex } from '../../src/workspace/land/held-index.js';
import { sandbox } from '../support/sandbox.js';

test('a full disk leaves no empty index.lock, so the next landing goes ahead', async () => {
  const box = sandbox({ 'a.txt': '' });
  const { git } = await box.open();
  const write = fs.writeFileSync;
  // As on a full disk: the file is created, and its bytes are refused.
  const full = vi.spyOn(fs, 'writeFileSync').mockImplementationOnce((path) => {
    write(path, '');
    throw Object.assign(new Error('no space left on device'), { code: 'ENOSPC' });
  });
  onTestFinished(() => full.mockRestore());
  await expect(withIndex(git, async () => 'landed')).rejects.toThrow(/disk|space/);
  expect(existsSync(box.path('.git/index.lock'))).toBe(false);
  expect(await withIndex(git, async () => 'landed')).toBe('landed');
});

test("an empty index.lock is git's own: it stays, and is named with the remedy", async () => {
  const box = sandbox({ 'a.txt': '' });
  box.write({ '.git/index.lock': '' });
  await expect(withIndex((await box.open()).git, async () => 'landed')).rejects.toThrow(/index\.lock.*remove the file/);
  expect(existsSync(box.path('.git/index.lock'))).toBe(true);
});
