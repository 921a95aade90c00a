import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readLog } from '../../src/decisions/read-log.js';
import { decodeSource, decodeText, encodeText } from '../../src/formats/utf8.js';
import { readIssue } from '../../src/issues/read-issue.js';
import { sandbox } from '../support/sandbox.js';

test('UTF-8 comes back as the same bytes, with its byte-order mark and line ends', () => {
  fc.assert(
    fc.property(fc.constantFrom('', '\ufeff'), fc.string({ unit: 'binary' }), (mark, tail) => {
      const bytes = Buffer.from(`${mark}---\r\n${tail}`);
      expect(decodeText(bytes, 'a.md')).toBe(`---\r\n${tail}`);
      expect(encodeText(decodeText(bytes, 'a.md'), bytes)).toEqual(bytes);
    }),
  );
});

test('a Windows-1251 title is refused at its line, and source code with such bytes can still be searched', () => {
  const bytes = Buffer.from('---\ntitle: \xcc\xe5\xed\xfe\n', 'latin1');
  expect(() => decodeText(bytes, 'a.md')).toThrow('a.md:2: it is not UTF-8');
  expect(decodeSource(bytes, 'a.js')).toContain('title: ');
});

// Version 0.1.0 read each of these files and wrote an answer or an outcome into it. Where Windows-1252 lacks a
// character of a new line, it wrote that line as UTF-8.
describe('the upgrade step', () => {
  const saved = (name) => readFileSync(new URL(`old-encodings/${name}.bin`, import.meta.url));
  const convert = (box, message) =>
    execFileSync('sh', ['-c', /Convert it with `(.+)`/.exec(message)[1]], { cwd: box.root });

  test.each([
    ['utf-16', '001', 'Déjà vu'],
    ['utf-16be', '002', 'Déjà vu'],
    ['windows-1252', '003', 'Déjà vu'],
    ['mixed', '004', 'Déjà vu → “fine”'],
  ])('an issue in %s is named, unedited and held at the gate until it is converted', async (name, number, reason) => {
    const [id, path] = [`BUG-${number}`, `.issues/bugs/P2-BUG-${number}-Ada's $menu.md`];
    const box = sandbox({ [path]: saved(name) });
    const [edit, gate, list] = await Promise.all([
      box.run(['issues', 'set-status', id, 'done']),
      box.run(['run', id, '--until', 'ready']),
      box.run(['issues', 'list']),
    ]);
    for (const { code, stdout, stderr } of [edit, gate]) {
      expect([code === 0, stdout + stderr]).toEqual([false, expect.stringContaining('iconv -f')]);
    }
    expect(box.bytes(path)).toEqual(saved(name));
    convert(box, list.stderr);
    const issue = await readIssue(await box.open(), id);
    expect(issue).toMatchObject({ title: 'Café “menu”', decisionNeeded: false, warnings: [] });
    expect(issue.text).toContain(`**Reasoning**: ${reason}\r\n`);
  });

  test('a converted log keeps its words and seals, and can be committed', async () => {
    const box = sandbox({ '.ll/decisions.yaml': saved('mixed-log') });
    convert(box, (await box.run(['decisions', 'list'])).stderr);
    expect((await readLog(await box.open())).entries).toMatchObject([
      { rule: 'Café “first”', outcome: { notes: 'Fewer bugs → fewer pages, naïvely' } },
    ]);
    box.git('add', '--all');
    expect(await box.run(['verify', '--staged'])).toMatchObject({ code: 0, stderr: '' });
  });
});
