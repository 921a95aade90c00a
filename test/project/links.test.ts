import { symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { readLogFiles } from '../../src/decisions/log-files.js';
import { readIssue } from '../../src/issues/read-issue.js';
import { writeProjectFile } from '../../src/project/write-file.js';
import { sandbox } from '../support/sandbox.js';

test('a tracked link leads no write out of the working tree; an untracked one may', async () => {
  const outside = sandbox({ 'notes.md': 'mine' }, { git: false });
  const box = sandbox({ 'AGENTS.md': '' });
  const links = {
    'far.md': outside.path('notes.md'),
    far: outside.root,
    git: '.git',
    'near.md': 'AGENTS.md',
    here: '.',
  };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, box.path(name));
  box.commit();
  const project = await box.open();
  for (const path of ['far.md', 'far/new/a.md', 'here/far/notes.md', 'git/config']) {
    expect(() => writeProjectFile(project, path, 'x')).toThrow(/^(far|far\.md|git): this symbolic link leads out/);
  }
  expect(outside.snapshot()).toEqual({ 'notes.md': 'mine' });

  writeProjectFile(project, 'near.md', 'near');
  expect(box.read('AGENTS.md')).toBe('near');
  box.git('rm', '--cached', 'far');
  writeProjectFile(project, 'far/notes.md', 'far');
  expect(outside.read('notes.md')).toBe('far');
});

test('an issue that is a tracked link to a file outside, or to .env, is not read', async () => {
  const outside = sandbox({ credentials: 'secret' }, { git: false });
  const box = sandbox({ '.issues/bugs/.keep': '', '.gitignore': '.env', '.env': 'A=secret', 'near.md': '# Near' });
  const targets = [outside.path('credentials'), '../../.env', '../../near.md'];
  for (const [index, target] of targets.entries())
    symlinkSync(target, box.path(`.issues/bugs/P2-BUG-${index + 1}-a.md`));
  box.commit();
  const project = await box.open();
  await expect(readIssue(project, 'BUG-1')).rejects.toThrow('leads out of the working tree, so nothing is read');
  await expect(readIssue(project, 'BUG-2')).rejects.toThrow('leads to a .env file');
  expect((await readIssue(project, 'BUG-3')).text).toBe('# Near');
});

test.each([
  ['.ll/decisions.yaml', 'a.json'],
  ['.ll/decisions.d', '.'],
  ['.ll/decisions.d/a.json', 'a.json'],
])('the log is not read through %s as a tracked link that leaves the project', async (link, target) => {
  const outside = sandbox({ 'a.json': 'secret' }, { git: false });
  const box = sandbox({ [`${dirname(link)}/.keep`]: '' });
  symlinkSync(outside.path(target), box.path(link));
  box.commit();
  expect(readLogFiles(await box.open())).toEqual({
    fragments: [],
    faults: [expect.objectContaining({ path: link, message: expect.stringContaining('leads out') })],
  });
});
