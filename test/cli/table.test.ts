import fc from 'fast-check';
import { expect, test } from 'vitest';
import { styled, withoutStyles } from '../../src/cli/output.js';
import { fitWidth, formatTable } from '../../src/cli/table.js';

test('columns line up after CJK text, emoji, combining accents, styles and control characters', () => {
  const cells = ['abcdef', '日本語', '한글', '👩‍💻', 'e\u0301', styled('red', 'ab'), 'a\x1b[2J'];
  const lines = withoutStyles(formatTable(cells.map((cell) => [cell, '|']))).split('\n');
  expect(lines.map((line) => / +(?=\|)/.exec(line)[0].length - 2)).toEqual([0, 0, 2, 4, 5, 4, 2]);
});

test('text is cut by columns, and never within a character', () => {
  expect(fitWidth('日本語のタイトル', 8)).toBe('日本語…');
  expect(fitWidth('日本語の', 8)).toBe('日本語の');
  const columns = { a: 1, 語: 2, 𠮷: 2, '😀': 2, '…': 1 };
  const texts = fc.array(fc.constantFrom('a', '語', '𠮷', '😀'), { maxLength: 30 }).map((parts) => parts.join(''));
  fc.assert(
    fc.property(texts, fc.integer({ min: 2, max: 40 }), (text, width) => {
      const cut = fitWidth(text, width);
      expect(text.startsWith(cut.replace(/…$/, ''))).toBe(true);
      expect([...cut].reduce((sum, character) => sum + columns[character], 0)).toBeLessThanOrEqual(width);
    }),
    { seed: 12 },
  );
});
